#define SHELF_JARS 8
