#include <QApplication>
#include <QTemporaryDir>

#include <gtest/gtest.h>

#include "app/window/preferences.hpp"

int main(int argc, char** argv) {
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("XDG_CACHE_HOME", home.filePath("cache").toUtf8());
    qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
    testing::InitGoogleTest(&argc, argv);
    const QApplication application(argc, argv);
    fitscope::ui::setUpApplication();
    return RUN_ALL_TESTS();
}
