#ifndef PQ_TRY_H
#define PQ_TRY_H

/* If the expression gives an error, returns it from the enclosing function. */
#define PQ_TRY(expression)                                                                         \
    do {                                                                                           \
        int error = (expression);                                                                  \
        if (error != 0) {                                                                          \
            return error;                                                                          \
        }                                                                                          \
    } while (0)

#endif
