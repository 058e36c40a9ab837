#include "app/window/run.hpp"

int main(int argc, char** argv) {
    return fitscope::ui::runWindow(argc, argv);
}
