find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg GLOBAL)
find_package(QCustomPlotQt6 CONFIG REQUIRED GLOBAL)

add_library(fitscope_ui STATIC ${ui_sources})
fitscope_configure(fitscope_ui)
set_target_properties(fitscope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(fitscope_ui
    PUBLIC fitscope_options Qt6::Widgets
    PRIVATE Qt6::PrintSupport Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)

qt_add_resources(fitscope_ui bundled PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES
    ${PROJECT_SOURCE_DIR}/resources/icons/fitscope.svg
    ${PROJECT_SOURCE_DIR}/resources/samples/digit.png
    ${PROJECT_SOURCE_DIR}/resources/samples/digits_f32.tflite
    ${PROJECT_SOURCE_DIR}/resources/samples/digits_int8.tflite
    ${PROJECT_SOURCE_DIR}/resources/samples/digits_test.npz
    ${PROJECT_SOURCE_DIR}/resources/samples/mobilenetv2_f32.onnx
    ${PROJECT_SOURCE_DIR}/resources/samples/mobilenetv2_int8.onnx
    ${PROJECT_SOURCE_DIR}/resources/samples/unet320_f32.onnx
    ${PROJECT_SOURCE_DIR}/resources/samples/unet320_int8.onnx)

add_executable(fitscope window/main.cpp)
target_link_libraries(fitscope PRIVATE fitscope_ui fitscope_warnings)
