/* Real time, in seconds. */
#ifndef KITHI_BASE_CLOCK_H
#define KITHI_BASE_CLOCK_H

/* From some fixed moment. It never runs backwards. */
double kithi_now(void);

/* It may return early. `seconds` is positive, and at most a few. */
void kithi_sleep(double seconds);

#endif
