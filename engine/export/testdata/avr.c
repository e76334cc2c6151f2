// Runs an export on an ATmega328P. It prints each output, the cycles of the
// slowest row and the deepest stack, as words in hexadecimal.
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <string.h>

#include "case.h"

static const uint32_t rows[] PROGMEM = {ROWS};
static value in[m_inputs], out[m_outputs];
static volatile uint16_t overflows;
extern uint8_t __heap_start;

ISR(TIMER1_OVF_vect) { overflows++; }

static void put(char c) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
}

static void print(uint32_t word) {
    put('=');
    for (int shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[word >> shift & 15]);
    put('\n');
}

int main(void) {
    const uint8_t paint = 0xa5;
    volatile uint8_t *untouched = &__heap_start, *top = (uint8_t *)SP;
    for (volatile uint8_t *p = untouched; p < top; p++) *p = paint;
    UCSR0B = 1 << TXEN0;
    TIMSK1 = 1 << TOIE1;
    sei();
    uint32_t slowest = 0;
    for (unsigned at = 0; at < sizeof rows / sizeof *rows; at += m_inputs) {
        memcpy_P(in, rows + at, sizeof in);
        overflows = 0;
        TCNT1 = 0;
        TCCR1B = 1 << CS10;
        ANSWER
        cli();
        const uint32_t cycles = (uint32_t)overflows << 16 | TCNT1;
        TCCR1B = 0;
        sei();
        if (cycles > slowest) slowest = cycles;
        for (int i = 0; i < m_outputs; i++) {
            uint32_t word;
            memcpy(&word, out + i, sizeof word);
            print(word);
        }
    }
    while (*untouched == paint) untouched++;
    print(slowest);
    print(top - untouched);
    cli();
    sleep_mode(); // which ends the simulation
}
