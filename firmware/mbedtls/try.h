#ifndef PQ_TRY_H
#define PQ_TRY_H

/* Returns an error from the function that it is used in. */
#define PQ_TRY(expression)                                                                         \
    do {                                                                                           \
        int error = (expression);                                                                  \
        if (error != 0) {                                                                          \
            return error;                                                                          \
        }                                                                                          \
    } while (0)

#endif
