# AddressSanitizer and UndefinedBehaviorSanitizer:
#   FITSCOPE_BUILD_DIR=build-asan tests/run.sh -C packaging/cmake/asan.cmake
set(CMAKE_BUILD_TYPE Asan CACHE STRING "" FORCE)
set(CMAKE_CXX_FLAGS_ASAN
    "-O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
-fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
    CACHE STRING "" FORCE)
set(CMAKE_C_FLAGS_ASAN "${CMAKE_CXX_FLAGS_ASAN}" CACHE STRING "" FORCE)
set(FITSCOPE_TESTS ON CACHE BOOL "" FORCE)
