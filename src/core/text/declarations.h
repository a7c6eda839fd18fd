/* The names that the caller's text declares, with their types where those are plain numbers. */
#ifndef SF_DECLARATIONS_H
#define SF_DECLARATIONS_H

#include "core/text/tokens.h"
#include "samefold.h"

typedef struct sf_declaration {
    sf_token name;
    /* A variable's, an array's element's or a function's result's. SAMEFOLD_NO_TYPE for a type of
     * the caller's own, a pointer, a macro, and a name that is declared with two types. */
    samefold_type type;
    bool is_array;
    bool is_open;          /* A macro that may have an operator outside its brackets. */
    const char *macro_end; /* Where its definition ends, if it is a macro that has only one. */
} sf_declaration;

enum { SF_MAX_DECLARATIONS = 128 };

typedef struct sf_declarations {
    int count;
    bool incomplete; /* There were more than the list holds. */
    sf_declaration list[SF_MAX_DECLARATIONS];
} sf_declarations;

/* It leaves the list's many bytes as they are. */
static inline void sf_clear_declarations(sf_declarations *names)
{
    names->count = 0;
    names->incomplete = false;
}

/* Adds those of `text`, which may be NULL. `outer_only` leaves out what is inside brackets. */
void sf_add_declarations(sf_declarations *names, const char *text, bool outer_only);

/* Adds the members of the structs and unions that `text` defines. */
void sf_add_members(sf_declarations *names, const char *text);

const sf_declaration *sf_find_declaration(const sf_declarations *names, sf_token name);

/* Reads the name of a number's type, such as `const unsigned int`, and moves `token` past it.
 * Gives SAMEFOLD_NO_TYPE, and does not move, if there is none. */
samefold_type sf_read_type_name(sf_token *token);

/* i32, u32, i64, u64, f32 or f64. */
samefold_type sf_type_of_numeral(sf_token numeral);

/* The type of a macro such as INT_MAX, or SAMEFOLD_NO_TYPE. */
samefold_type sf_type_of_limit(sf_token word);

/* Whether it is a real such as `0.0` or `5.f`, and small enough for an i32. */
bool sf_is_whole_real(sf_token numeral);

#endif
