#include "core/problem/inference.h"

#include <string.h>

#include "core/base/numbers.h"
#include "core/problem/functions.h"
#include "core/problem/names.h"
#include "core/problem/types.h"

/* An expression beyond these is left unread, to spare the caller's stack and time. */
enum { DEEPEST = 64, MOST_ARGUMENTS = 8, MOST_MACRO_BYTES = 4096 };

/* Those of a call, with the names that a macro gives them. */
typedef struct arguments {
    int count;
    struct argument {
        sf_token name;
        sf_inference is;
        bool is_one_token;
    } list[MOST_ARGUMENTS];
} arguments;

typedef struct parser {
    const sf_scope *scope;
    sf_token token;
    const char *value; /* Where a result's value starts, which is as good as a bracket, or NULL. */
    const char *end;
    const char *consumed; /* The end of the token before `token`. */
    int depth;
    size_t macro_bytes;     /* Of the definitions read so far, counting each use. */
    const arguments *bound; /* Those of the macro whose definition this is, or NULL. */
    bool widens;
    bool differences_wrap; /* A difference of unsigned numbers is unsigned, as the inputs are. */
    bool has_effects, failed;
    sf_text *terms;
} parser;

/* A subexpression. Its terms are the parser's from `first_term`, up to those of the next. */
typedef struct node {
    sf_inference is;
    const char *start;
    size_t first_term;
} node;

/* ---- Types ----------------------------------------------------------------------------------- */

static samefold_type promoted(samefold_type type)
{
    if (!type || sf_is_floating(type))
        return type ? sf_type(type)->arithmetic : type;
    return sf_type(type)->size < 4 ? SAMEFOLD_I32 : type;
}

/* The type in which C combines two others. */
static samefold_type common_type(samefold_type a, samefold_type b)
{
    static const samefold_type rising[] = {SAMEFOLD_I32, SAMEFOLD_U32, SAMEFOLD_I64,
                                           SAMEFOLD_U64, SAMEFOLD_F32, SAMEFOLD_F64};
    samefold_type common = SAMEFOLD_NO_TYPE;
    int found = 0;
    for (size_t i = 0; i < SF_LENGTH(rising); i++) {
        const int matches = (promoted(a) == rising[i]) + (promoted(b) == rising[i]);
        common = matches ? rising[i] : common;
        found += matches;
    }
    return found == 2 ? common : SAMEFOLD_NO_TYPE;
}

static sf_inference any_value_of(samefold_type type)
{
    return (sf_inference){.type = type == SAMEFOLD_BOOL ? type : promoted(type),
                          .negative = !type || sf_type(type)->is_signed,
                          .variable = type != SAMEFOLD_BOOL};
}

/* The result of a helper such as u8_max or c64_abs. */
static samefold_type type_of_helper(sf_token name)
{
    const size_t length = strcspn(name.start, "_(");
    if (length >= name.length)
        return SAMEFOLD_NO_TYPE;
    const sf_token stem = {SF_WORD, name.start, length};
    const sf_token rest = {SF_WORD, name.start + length, name.length - length};
    for (samefold_type type = 1; sf_is_type((int)type); type++) {
        if (!sf_token_is(stem, sf_type(type)->name))
            continue;
        if (sf_token_is(rest, "_is_nan"))
            return SAMEFOLD_BOOL;
        if (sf_token_is(rest, "_to_bits"))
            return type == SAMEFOLD_F64 ? SAMEFOLD_U64 : SAMEFOLD_U32;
        if (sf_token_is(rest, "_abs _abs2"))
            return sf_type(type)->part;
        if (sf_token_is(rest, "_min _max _lowest _highest _zero _one _from_bits") ||
            sf_function_named((sf_token){SF_WORD, rest.start + 1, rest.length - 1}))
            return type;
    }
    return SAMEFOLD_NO_TYPE;
}

/* ---- Tokens and terms ------------------------------------------------------------------------ */

static void advance(parser *self)
{
    self->consumed = self->token.start + self->token.length;
    self->token = sf_next_token(self->token);
    if (self->token.start >= self->end)
        self->token = (sf_token){SF_END_OF_TEXT, self->token.start, 0};
}

static bool accept(parser *self, const char *choices)
{
    const bool found = !self->failed && sf_token_is(self->token, choices);
    if (found)
        advance(self);
    return found;
}

static void expect(parser *self, const char *mark)
{
    self->failed |= !accept(self, mark);
}

static bool follows_bracket(const parser *self)
{
    return self->consumed == self->value || (self->depth > 1 && strchr("(,", self->consumed[-1]));
}

static size_t term_count(const parser *self)
{
    return self->terms ? self->terms->length / sizeof(sf_term) : 0;
}

static void drop_terms(parser *self, size_t first)
{
    if (self->terms)
        self->terms->length = first * sizeof(sf_term);
}

/* Makes one term of everything from the start of `whole` to here. */
static node as_term(parser *self, node whole, sf_inference is)
{
    drop_terms(self, whole.first_term);
    const sf_term term = {whole.start, self->consumed, false};
    if (self->terms)
        sf_text_append(self->terms, (const char *)&term, sizeof term);
    whole.is = is;
    whole.is.widened = whole.is.irregular = false;
    return whole;
}

/* For a subexpression whose u32 arithmetic goes no further. */
static void widen(parser *self, node *part, size_t end_term)
{
    if (!self->widens || part->is.type != SAMEFOLD_U32 || !part->is.negative)
        return;
    for (size_t i = part->first_term; i < end_term; i++)
        ((sf_term *)self->terms->data)[i].widened = true;
    part->is.type = SAMEFOLD_I64;
    part->is.widened = true;
}

/* For an operator whose operands are not terms: C's type decides whether it can be negative. */
static node close_term(parser *self, node whole, sf_inference is)
{
    is.negative &= !is.type || sf_type(is.type)->is_signed;
    return as_term(self, whole, is);
}

static sf_inference merged(sf_inference a, sf_inference b)
{
    return (sf_inference){.type = common_type(a.type, b.type),
                          .negative = a.negative || b.negative,
                          .variable = a.variable || b.variable,
                          .widened = a.widened || b.widened,
                          .irregular = a.irregular || b.irregular};
}

/* For an operator whose operands are terms, if it works on integers. */
static node join(parser *self, node left, node right)
{
    const samefold_type type = common_type(left.is.type, right.is.type);
    if (!type || sf_is_floating(type))
        return close_term(self, left, merged(left.is, right.is));
    if (type != SAMEFOLD_U32) {
        widen(self, &left, right.first_term);
        widen(self, &right, term_count(self));
    }
    left.is = merged(left.is, right.is);
    return left;
}

static void note_difference(const parser *self, sf_inference *is)
{
    is->negative |= !self->differences_wrap || !is->type || sf_type(is->type)->is_signed;
}

/* ---- The grammar ----------------------------------------------------------------------------- */

enum { COMMA, ASSIGNMENT, CHOICE, LAST_TEST = 9 };

/* From the loosest to the tightest. */
static const char *const operators[] = {",",     "= += -= *= /= %= &= ^= |= <<= >>=",
                                        "?",     "||",
                                        "&&",    "|",
                                        "^",     "&",
                                        "== !=", "< <= > >=",
                                        "<< >>", "+ -",
                                        "* / %"};

// NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it.
static node parse(parser *self, int loosest);

static sf_inference infer(parser *self, const char *start);

/* After the opening bracket. Gives the arguments' common type. */
static sf_inference parse_arguments(parser *self, arguments *given)
{
    sf_inference all = {.type = SAMEFOLD_I32};
    if (accept(self, ")"))
        return all;
    do {
        const char *first_end = self->token.start + self->token.length;
        const sf_inference is = parse(self, ASSIGNMENT).is;
        if (given->count < MOST_ARGUMENTS)
            given->list[given->count++] =
                (struct argument){.is = is, .is_one_token = self->consumed == first_end};
        all = merged(all, is);
    } while (accept(self, ","));
    expect(self, ")");
    return all;
}

/* Reads a macro's definition in place of its use. */
static sf_inference parse_macro(parser *self, const sf_declaration *macro, arguments *given)
{
    sf_token token = macro->name;
    const bool has_parameters = token.start[token.length] == '(';
    int count = 0;
    if (has_parameters)
        while (token.start < macro->macro_end && !sf_token_is(token, ")")) {
            token = sf_next_token(token);
            if (token.kind == SF_WORD && count++ < given->count)
                given->list[count - 1].name = token;
        }
    self->macro_bytes += (size_t)(macro->macro_end - macro->name.start);
    if (count != given->count || self->macro_bytes > MOST_MACRO_BYTES)
        return any_value_of(SAMEFOLD_NO_TYPE);

    parser inner = {.scope = self->scope,
                    .end = macro->macro_end,
                    .depth = self->depth,
                    .macro_bytes = self->macro_bytes,
                    .bound = given,
                    .differences_wrap = self->differences_wrap};
    const sf_inference is = infer(&inner, token.start + token.length);
    self->macro_bytes = inner.macro_bytes;
    self->has_effects |= inner.has_effects || is.unread;
    /* The terms inside a macro cannot be widened. */
    const bool may_wrap = is.negative && (is.type == SAMEFOLD_U32 || is.type == SAMEFOLD_U64);
    return may_wrap || is.unread ? any_value_of(SAMEFOLD_NO_TYPE) : is;
}

/* If the token is a macro's parameter, takes it and gives its argument. */
static const struct argument *accept_parameter(parser *self)
{
    for (int i = 0; self->bound && i < self->bound->count; i++) {
        const struct argument *argument = &self->bound->list[i];
        if (!sf_same_token(argument->name, self->token))
            continue;
        /* Otherwise the operators beside it could bind to a part of the argument. */
        const bool is_set_off =
            follows_bracket(self) && sf_token_is(sf_next_token(self->token), ") ,");
        self->failed |= !argument->is_one_token && !is_set_off;
        advance(self);
        return argument;
    }
    return NULL;
}

static sf_inference parse_name(parser *self)
{
    const struct argument *argument = accept_parameter(self);
    if (argument)
        return argument->is;
    const sf_token name = self->token;
    const sf_operand *operand = sf_operand_named(self->scope->problem, name);
    const sf_declaration *own = sf_find_declaration(&self->scope->names, name);
    const bool is_first = follows_bracket(self);
    self->failed |= self->scope->names.incomplete;
    advance(self);
    const bool is_call = accept(self, "(");
    arguments given = {0};
    const sf_inference common =
        is_call ? parse_arguments(self, &given) : any_value_of(SAMEFOLD_NO_TYPE);

    if (own && own->is_open)
        self->failed |=
            !is_first || !(self->token.kind == SF_END_OF_TEXT ? self->value != NULL
                                                              : sf_token_is(self->token, ") ,"));
    if (own && own->macro_end)
        return parse_macro(self, own, &given);
    if (own) {
        /* It may hide an operand of the same name only in places. */
        const bool is_clear = own->is_array == sf_token_is(self->token, "[") &&
                              (!operand || operand->layout.type == own->type);
        return any_value_of(is_clear ? own->type : SAMEFOLD_NO_TYPE);
    }
    if (operand)
        return any_value_of(operand->layout.type);
    if (sf_index_axis(name) >= 0)
        return (sf_inference){.type = SAMEFOLD_I64, .variable = true};
    if (sf_token_is(name, "true false"))
        return any_value_of(SAMEFOLD_BOOL);
    if (sf_type_of_limit(name))
        return (sf_inference){.type = sf_type_of_limit(name),
                              .negative = sf_token_is(name, "INT_MIN LONG_MIN")};
    if (sf_token_is(name, "abs min max clamp"))
        return common;
    if (sf_token_is(name, "add_sat sub_sat mad_sat hadd rhadd mul_hi mad_hi rotate clz popcount"))
        return any_value_of(common.type);
    return any_value_of(is_call ? type_of_helper(name) : SAMEFOLD_NO_TYPE);
}

/* After the dot. */
static samefold_type parse_member(parser *self, samefold_type owner)
{
    const sf_declarations *members = &self->scope->members;
    const sf_declaration *member = sf_find_declaration(members, self->token);
    advance(self);
    if (owner && sf_type(owner)->kind == SF_COMPLEX)
        return sf_type(owner)->part;
    const bool is_clear =
        member && !members->incomplete && member->is_array == sf_token_is(self->token, "[");
    return is_clear ? member->type : SAMEFOLD_NO_TYPE;
}

/* Subscripts, members and increments. */
static node parse_suffixes(parser *self, node whole)
{
    for (sf_inference is = whole.is;; whole = as_term(self, whole, is)) {
        if (accept(self, "[")) {
            parse(self, COMMA);
            expect(self, "]");
        } else if (accept(self, ". ->")) {
            is = any_value_of(parse_member(self, is.type));
        } else if (accept(self, "++ --")) {
            self->has_effects = true;
        } else {
            return whole;
        }
    }
}

/* After an opening bracket: takes a type's name and the closing one, if they are there. */
static samefold_type accept_type(parser *self)
{
    sf_token after = self->token;
    const samefold_type type = sf_read_type_name(&after);
    if (type) {
        self->token = after;
        expect(self, ")");
    }
    return type;
}

enum { UNARY = SF_LENGTH(operators) };

static node parse_prefixed(parser *self, node whole, sf_token mark)
{
    node inner = parse(self, UNARY);
    self->has_effects |= sf_token_is(mark, "++ -- &");
    if (sf_token_is(mark, "!"))
        return as_term(self, whole, any_value_of(SAMEFOLD_BOOL));
    if (sf_token_is(mark, "* &"))
        return as_term(self, whole, any_value_of(SAMEFOLD_NO_TYPE));
    if (sf_token_is(mark, "++ --"))
        return as_term(self, whole, inner.is);
    inner.start = whole.start;
    inner.is.type = promoted(inner.is.type);
    inner.is.irregular |= sf_token_is(mark, "~");
    if (!sf_token_is(mark, "+"))
        note_difference(self, &inner.is);
    return inner;
}

static node parse_unary(parser *self)
{
    const sf_token first = self->token;
    const node whole = {.start = first.start, .first_term = term_count(self)};
    if (accept(self, "+ - ~ ! * & ++ --"))
        return parse_prefixed(self, whole, first);
    if (accept(self, "sizeof")) {
        const parser before = *self;
        if (!accept(self, "(") || !accept_type(self)) {
            *self = before;
            parse(self, UNARY);
        }
        return as_term(self, whole, (sf_inference){.type = SAMEFOLD_U64});
    }
    if (accept(self, "(")) {
        const samefold_type cast = accept_type(self);
        node inner = parse(self, cast ? UNARY : COMMA);
        if (cast)
            return as_term(self, whole, any_value_of(cast));
        expect(self, ")");
        inner.start = whole.start;
        return parse_suffixes(self, inner);
    }
    if (first.kind == SF_WORD)
        return parse_suffixes(self, close_term(self, whole, parse_name(self)));
    self->failed |= first.kind != SF_NUMERAL && *first.start != '\'';
    advance(self);
    const samefold_type type = first.kind == SF_NUMERAL ? sf_type_of_numeral(first) : SAMEFOLD_I32;
    return as_term(self, whole, (sf_inference){.type = type});
}

/* After the question mark. */
static node parse_choice(parser *self, node condition)
{
    drop_terms(self, condition.first_term);
    node first = parse(self, COMMA);
    expect(self, ":");
    first.start = condition.start;
    return join(self, first, parse(self, CHOICE));
}

/* After the operator, which is of this level. */
static node parse_binary(parser *self, node left, sf_token mark, int level)
{
    const node right = parse(self, level == ASSIGNMENT ? level : level + 1);
    self->has_effects |= level == ASSIGNMENT;
    if (level <= ASSIGNMENT)
        return close_term(self, left, level == COMMA ? right.is : left.is);
    if (level <= LAST_TEST && !sf_token_is(mark, "| ^ &"))
        return as_term(self, left, any_value_of(SAMEFOLD_BOOL));
    if (sf_token_is(mark, "/ %"))
        return close_term(self, left, merged(left.is, right.is));
    left.is.irregular |= !sf_token_is(mark, "+ - *");
    if (sf_token_is(mark, "<< >>")) {
        drop_terms(self, right.first_term);
        left.is.type = promoted(left.is.type);
        left.is.variable |= right.is.variable;
        return sf_token_is(mark, "<<") ? left : close_term(self, left, left.is);
    }
    left = join(self, left, right);
    if (sf_token_is(mark, "-"))
        note_difference(self, &left.is);
    return left;
}

/* Reads as far as the operators are of level `loosest` or tighter. */
static node parse(parser *self, int loosest)
{
    self->failed |= self->depth == DEEPEST;
    if (self->failed)
        return (node){.start = self->token.start, .first_term = term_count(self)};
    self->depth++;
    node left = parse_unary(self);
    for (int level = UNARY - 1; level >= loosest;) {
        const sf_token mark = self->token;
        if (!accept(self, operators[level]))
            level--;
        else
            left =
                level == CHOICE ? parse_choice(self, left) : parse_binary(self, left, mark, level);
    }
    self->depth--;
    return left;
}

static sf_inference infer(parser *self, const char *start)
{
    self->token = (sf_token){SF_MARK, start, 0};
    advance(self);
    node whole = parse(self, COMMA);
    if (self->failed || self->token.kind != SF_END_OF_TEXT) {
        drop_terms(self, 0);
        return (sf_inference){.negative = true, .variable = true, .unread = true};
    }
    widen(self, &whole, term_count(self));
    whole.is.irregular |= self->has_effects;
    return whole.is;
}
// NOLINTEND(misc-no-recursion)

sf_inference sf_infer(const sf_scope *scope, const char *start, const char *end)
{
    return infer(&(parser){.scope = scope, .end = end}, start);
}

sf_inference sf_infer_value(const sf_scope *scope, const sf_result *result, const char *start,
                            const char *end, sf_text *terms)
{
    const samefold_type widest = result->widest_input;
    return infer(&(parser){.scope = scope,
                           .value = start,
                           .end = end,
                           .widens = true,
                           .differences_wrap = widest == SAMEFOLD_U32 || widest == SAMEFOLD_U64,
                           .terms = terms},
                 start);
}

void sf_scope_make(sf_scope *scope, const sf_problem *problem, const char *text)
{
    scope->problem = problem;
    sf_clear_declarations(&scope->names);
    sf_clear_declarations(&scope->members);
    sf_add_members(&scope->members, problem->source);
    sf_add_members(&scope->members, problem->body);
    sf_add_members(&scope->members, text);
    sf_add_declarations(&scope->names, problem->source, true);
    sf_add_declarations(&scope->names, problem->body, false);
    sf_add_declarations(&scope->names, text, false);
}

bool sf_next_returned(const char *value, const char **start, const char **end)
{
    const bool is_first = !*end;
    sf_token token = sf_first_token(is_first ? value : *end);
    while (token.kind != SF_END_OF_TEXT && !sf_token_is(token, "return"))
        token = sf_next_token(token);
    const bool returns = token.kind != SF_END_OF_TEXT;
    *start = *end = returns ? token.start + token.length : value;
    token = sf_first_token(*start);
    for (; token.kind != SF_END_OF_TEXT && !sf_token_is(token, ";"); token = sf_next_token(token))
        *end = token.start + token.length;
    return returns || is_first;
}
