add_library(fitscope_warnings INTERFACE)
if(MSVC)
    target_compile_options(fitscope_warnings INTERFACE /W4 /utf-8 $<$<BOOL:${FITSCOPE_WERROR}>:/WX>)
else()
    # Indices are int, and designated initialisers leave the other fields at their defaults.
    target_compile_options(fitscope_warnings INTERFACE
        -Wall -Wextra -Wconversion -Wshadow -Wno-sign-conversion -Wno-missing-field-initializers
        $<$<BOOL:${FITSCOPE_WERROR}>:-Werror>)
    # GCC 12 raises these falsely inside std::optional and std::string once it optimises.
    target_compile_options(fitscope_warnings INTERFACE
        $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized -Wno-restrict>)
endif()

# Gives a target our warnings, and groups its sources by folder for the unity build.
function(fitscope_configure target)
    target_link_libraries(${target} PRIVATE fitscope_warnings)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${FITSCOPE_UNITY} UNITY_BUILD_MODE GROUP)
    if(NOT FITSCOPE_UNITY)
        # File by file, most of the time would go to parsing the same library headers.
        set(headers algorithm array filesystem fstream functional map memory mutex optional ranges
            set stop_token string unordered_map variant vector fmt/format.h tl/expected.hpp)
        if(target STREQUAL fitscope_ui)
            list(APPEND headers QWidget)
        endif()
        list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
        target_precompile_headers(${target} PRIVATE ${headers})
    endif()
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        get_filename_component(folder ${source} DIRECTORY)
        if(folder AND NOT IS_ABSOLUTE ${source} AND source MATCHES "\\.cpp$")
            string(MAKE_C_IDENTIFIER ${folder} group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()
