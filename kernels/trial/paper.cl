/* What the host and the trial's kernel exchange. The host's C includes this file too. */

/* What a driver can get wrong. */
typedef enum sf_question {
    /* The kernel marks these itself. */
    SF_TRY_ARGUMENTS,
    SF_TRY_STRUCTS,
    SF_TRY_WORDS,
    SF_TRY_INTEGERS,
    SF_TRY_SPECIAL_VALUES,
    SF_TRY_LONG_LOOPS,
    SF_TRY_BARRIERS,
    SF_TRY_ATOMICS, /* The host then marks `cells`. */
    SF_TRY_SUBGROUPS,
    /* The host marks these by its own arithmetic. */
    SF_TRY_ROUNDING,
    SF_TRY_CONTRACTION,
    SF_TRY_FMA,
    SF_TRY_DIVIDE,
    SF_TRY_DENORMALS,
    SF_QUESTIONS
} sf_question;

enum { SF_TRIAL_LANES = 128, SF_TRIAL_SAMPLES = 2048 };

/* A sample is a column of a table: three operands, and what the kernel makes of them. */
typedef enum sf_sample_row {
    SF_X,
    SF_Y,
    SF_Z,
    SF_SUM,      /* x + y */
    SF_PRODUCT,  /* x * z */
    SF_UNFUSED,  /* x * y + z, rounded twice. */
    SF_FUSED,    /* The same by fma(). */
    SF_QUOTIENT, /* x / y */
    SF_ROOT,     /* Of x. */
    SF_ROWS
} sf_sample_row;

/* These start as zeros, and every lane of every group updates them with its number, from 1 up. */
typedef struct sf_cells {
    u64 wide_sum;        /* Of the numbers times 2^31, if the device has wide atomics. */
    u32 tickets;         /* Each lane takes the next. */
    u32 ticket_sum;      /* Of those that they were given. */
    u32 bits;            /* The numbers' OR. */
    u32 winner, winners; /* The first number to replace the zero, and how many lanes saw that. */
    i32 least, greatest; /* Of the negated numbers, and of the numbers. */
    u32 padding;
} sf_cells;

typedef struct sf_paper {
    u32 numbers[16];                        /* 0, 1, 2 and so on. */
    u64 doubles[SF_ROWS][SF_TRIAL_SAMPLES]; /* The bits of f64s. */
    u32 singles[SF_ROWS][SF_TRIAL_SAMPLES];
    sf_cells cells;
    u32 right[SF_TRIAL_LANES]; /* From each lane, a bit for each question that it marks. */
    u8 bytes[SF_TRIAL_LANES];  /* For neighbouring lanes to write. */
} sf_paper;

/* The sub-groups' functions take one, but only their emulation looks inside. */
typedef struct sf_call sf_call;
