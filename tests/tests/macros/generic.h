struct Halves { uint16_t count; uint16_t values[3]; };
