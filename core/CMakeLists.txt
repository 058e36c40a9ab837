find_package(fmt CONFIG REQUIRED GLOBAL)
find_package(tl-expected CONFIG REQUIRED GLOBAL)
find_package(nlohmann_json CONFIG REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)
find_package(Protobuf REQUIRED GLOBAL)
find_package(ONNX CONFIG REQUIRED GLOBAL)
find_package(FlatBuffers CONFIG REQUIRED GLOBAL)
find_package(ICU REQUIRED COMPONENTS uc i18n GLOBAL)
find_package(OpenSSL REQUIRED COMPONENTS Crypto GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
find_program(FLATC flatc REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
    OUTPUT ${generated}/tflite_schema_generated.h
    COMMAND ${FLATC} --cpp --scoped-enums -o ${generated}
            ${CMAKE_CURRENT_SOURCE_DIR}/import/tflite/tflite_schema.fbs
    DEPENDS import/tflite/tflite_schema.fbs)

# The boards are compiled in, so that no program looks for files at run time.
set(boards_file ${PROJECT_SOURCE_DIR}/resources/boards.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${boards_file})
file(READ ${boards_file} boards_json)
file(CONFIGURE OUTPUT ${generated}/boards_json.inc CONTENT "R\"json(@boards_json@)json\"\n" @ONLY)

# The C runtime is both linked here and written out by `compile`, so what is tested is what ships.
set(runtime_sources runtime/fitscope_runtime.c runtime/fitscope_walks.c runtime/fitscope_int8.c
    runtime/fitscope_float.c runtime/fitscope_ends.c)
set(shipped "")
foreach(name ${runtime_sources} runtime/fitscope_runtime.h runtime/fitscope_kernels.h
        templates/model.h.in templates/model.c.in templates/model.cmake.in templates/model.md.in
        templates/host/main.c)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS firmware/${name})
    file(READ firmware/${name} text)
    string(APPEND shipped "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/firmware_files.inc CONTENT "@shipped@" @ONLY)
list(TRANSFORM runtime_sources PREPEND firmware/)
add_library(fitscope_runtime STATIC ${runtime_sources})
target_link_libraries(fitscope_runtime PRIVATE fitscope_warnings)
set_target_properties(fitscope_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)

include(sources.cmake)
add_library(fitscope_core STATIC ${core_sources} ${generated}/tflite_schema_generated.h)
fitscope_configure(fitscope_core)
set_source_files_properties(base/version.cpp PROPERTIES
    COMPILE_DEFINITIONS FITSCOPE_VERSION="${PROJECT_VERSION}")
target_include_directories(fitscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(fitscope_core SYSTEM PUBLIC ${generated})
target_link_libraries(fitscope_core
    PUBLIC fitscope_runtime fmt::fmt tl::expected Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json onnx_proto protobuf::libprotobuf
            flatbuffers::flatbuffers PkgConfig::LZ4 ICU::uc ICU::i18n OpenSSL::Crypto
            PkgConfig::STB PkgConfig::ZIP)
