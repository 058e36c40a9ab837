#include "app/window/samples.hpp"

#include <QDir>
#include <QStandardPaths>

#include "app/state/qt_text.hpp"
#include "core/base/files.hpp"
#include "core/boards/boards.hpp"

namespace fitscope::ui {
namespace {

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

Request sampleRequest(const std::vector<std::string>& models, const Budgets& budgets) {
    return Request::of(models, {.target = {.budgets = budgets}});
}

}  // namespace

std::vector<Sample> samples() {
    return {
        {"Why does this U-Net not fit?",
         "A 320×320 segmentation model in int8, on an STM32N6. See its skip meet the Concat that "
         "breaks.",
         Request::of({"unet320_int8.onnx"},
                     {.target = targetOf(findBoard("nucleo-n657x0-q").value())})},
        {"MobileNetV2 in 256 KiB",
         "A float32 classifier, tiled through a small arena with 8 MiB of PSRAM beside it.",
         sampleRequest({"mobilenetv2_f32.onnx"}, {.fast = 256 * kKiB, .slow = 8 * kMiB})},
        {"float32 against int8",
         "The same MobileNetV2 before and after quantizing, under one slider.",
         sampleRequest({"mobilenetv2_f32.onnx", "mobilenetv2_int8.onnx"},
                       {.fast = 512 * kKiB, .slow = 0})},
        {"What does int8 cost?",
         "A trained digit classifier in float32 and int8, measured layer by layer on 128 images.",
         Request::of({"digits_f32.tflite", "digits_int8.tflite"},
                     {.target = targetOf(findBoard("nucleo-f401re").value())}),
         {"digits_test.npz"}},
        {"Run it, and leave with C",
         "A trained digit classifier in 3 KiB. See it read an image, then export it for firmware.",
         sampleRequest({"digits_int8.tflite"}, {.fast = 3 * kKiB, .slow = 0}),
         {"digit.png"}}};
}

Result<Sample> unpack(const Sample& sample) {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::CacheLocation) + "/samples");
    folder.mkpath(".");
    Sample ready = sample;
    Status status;
    const auto copyOut = [&](std::string& file) {
        const QByteArray bundled = contentOf(":/samples/" + toQt(file));
        file = folder.filePath(toQt(file)).toStdString();
        if (status && contentOf(toQt(file)) != bundled) {
            status = writeFileAtomically(file, bundled.toStdString());
        }
    };
    std::ranges::for_each(ready.request.variants, copyOut, &Variant::model);
    std::ranges::for_each(ready.inputs, copyOut);
    return status.map([&] { return ready; });
}

}  // namespace fitscope::ui
