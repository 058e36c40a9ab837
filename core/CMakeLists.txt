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

include(sources.cmake)
add_library(fitscope_core STATIC ${core_sources} ${generated}/tflite_schema_generated.h)
fitscope_configure(fitscope_core)
set_source_files_properties(base/version.cpp PROPERTIES
    COMPILE_DEFINITIONS FITSCOPE_VERSION="${PROJECT_VERSION}")
target_include_directories(fitscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(fitscope_core SYSTEM PUBLIC ${generated})
target_link_libraries(fitscope_core
    PUBLIC fmt::fmt tl::expected Threads::Threads
    PRIVATE nlohmann_json::nlohmann_json onnx_proto protobuf::libprotobuf
            flatbuffers::flatbuffers PkgConfig::LZ4 ICU::uc ICU::i18n OpenSSL::Crypto)
