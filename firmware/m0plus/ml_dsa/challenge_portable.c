#include "ml_dsa/challenge.h"

void M0PLUS_TWIN(m0plus_dsa_sum_rows)(uint32_t sums[DSA_QUARTER], const uint32_t *const *rows) {
    for (size_t j = 0; j < DSA_QUARTER; j++) {
        const uint32_t *const *row = rows;
        uint32_t sum = 0;
        for (; *row; row++) {
            sum -= (*row)[j];
        }
        for (row++; *row; row++) {
            sum += (*row)[j];
        }
        sums[j] = sum;
    }
}
