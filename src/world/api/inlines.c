/* The exported twins of the functions that the public headers define. */
#define KITH_EXPORT_INLINES
#include <kith/kith.h>
