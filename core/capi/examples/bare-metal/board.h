#include <stddef.h>

// Sends bytes to the console.
void board_write(const char *bytes, size_t size);
