/* Prints the digest that the boards must reach. */
#include <stdio.h>

#include "probe.h"

int main(void) {
    fs_host host = {0};
    probe_prepare(&host);
    if (model_run(&host) != FS_DONE) {
        return 1;
    }
    printf("%lu\n", (unsigned long)probe_digest(&host));
    return 0;
}
