#include <stdio.h>
#include <string.h>

#include "commands.h"

static const char overview[] =
    "Reduce arrays over any axes, on any device, with the same bits.\n"
    "\n"
    "Usage: samefold COMMAND ...\n"
    "  reduce OP INPUT...             fold over axes, segments or keys\n"
    "  map EXPR INPUT...              evaluate an expression at each element\n"
    "  scan OP INPUT...               keep every prefix along an axis\n"
    "  select INPUT... --where EXPR   keep the elements that pass a test\n"
    "  top K INPUT...                 keep the K greatest or least along an axis, sorted\n"
    "  explain COMMAND...             show the plan for one of those five\n"
    "  bench COMMAND...               time it against the device's memory\n"
    "  devices                        list the devices\n"
    "  check                          test that the device gives the reference bits\n"
    "  help [COMMAND], --version\n"
    "\n"
    "Examples:\n"
    "  samefold reduce argmin f64:1000x4x4 --axis 0\n"
    "  samefold reduce std data.npy --axis 0 --ddof 1 -o std.npy\n"
    "  samefold reduce sum a=a.npy b=b.npy --map 'a * b'\n"
    "  samefold bench reduce sum f32:8192x8192 --axis 0\n"
    "\n"
    "Environment:\n"
    "  SAMEFOLD_BACKEND      auto, cuda, opencl, cuda:N, opencl:N, opencl:cpu or opencl:gpu\n"
    "  SAMEFOLD_CACHE_DIR    where compiled kernels are kept\n"
    "  SAMEFOLD_STAGING_MB   the device memory that a large file streams through\n"
    "  SAMEFOLD_TRUST_DRIVER 1 uses a driver without its trial, even one that has failed it\n"
    "\n"
    "Exit status: 0 done, 1 the device or the system failed, 2 bad usage or input.\n";

#define KEY_OPTIONS                                                                                \
    "  --keys FILE       group by integer keys, which cover the leading axes...\n"                 \
    "  --key EXPR        ...or by an expression, over any --axis...\n"                             \
    "  --bins N          ...into this many bins\n"                                                 \
    "  --drop-bad-keys   leave out keys outside the bins, instead of failing\n"
#define LET_OPTION                                                                                 \
    "  --let STEP        name a fold, as NAME=OP[AXES](EXPR), or a value, as NAME=EXPR, for\n"     \
    "                    later expressions to use; give it once for each step. A quantile's\n"     \
    "                    OP is quantile:Q, or quantile:Q:METHOD. mean:may-overflow is a\n"         \
    "                    cheaper mean, which is not finite where its sum overflows\n"
#define MAP_OPTION "  --map EXPR        use EXPR, in C, instead of the first input\n"
#define ORDER_OPTION                                                                               \
    "  --order ORDER     the order of the elements: row (default), column or memory\n"
#define OUTPUT_OPTION                                                                              \
    "  -o FILE.npy       write the result there instead of printing it; - is standard output\n"
#define SKIP_NAN_OPTION "  --skip-nan        leave NaNs out\n"
#define WHERE_OPTION "  --where EXPR      leave out the elements for which EXPR is false\n"
#define COMMON_OPTIONS                                                                             \
    "  --map-type TYPE   the expression's type (default: the widest input array's)\n"              \
    "  --dtype TYPE      the output's type\n" OUTPUT_OPTION
#define INPUTS                                                                                     \
    "\n"                                                                                           \
    "INPUT, whose default NAME is x:\n"                                                            \
    "  [NAME=]FILE.npy       an array, or - for standard input; arrays broadcast as in NumPy\n"    \
    "  [NAME=]FILE.npz:a     the array a of an archive; its only array needs no name\n"            \
    "  [NAME=]TYPE:2x3       a random array of that shape\n"                                       \
    "  NAME=[TYPE:]1.5       a scalar; n=i32:5 is one beside a file, and n=i32:+5 always\n"        \
    "TYPE: bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128, counting bits\n"          \
    "NumPy's names work too, in any case: float32, uint8, amax, nanmean and so on.\n"

/* print_help() follows this with the library's operators. */
#define OPERATORS "OP is one of:"

/* clang-format off */
static const char reduce[] =
    "Usage: samefold reduce OP INPUT... [OPTION...]\n"
    "Fold over axes, segments or keys. The reduced axes are dropped.\n"
    "\n"
    OPERATORS "\n"
    "\n"
    "  --axis 0,2        the axes to reduce (default: all); -1 is the last\n"
    "  --offsets FILE    fold the segments of axis 0 that n + 1 offsets mark\n"
    KEY_OPTIONS
    "  --range LOW,HIGH  a histogram of the first input, or of --key, in --bins equal bins\n"
    "  --edges FILE      the same, between n + 1 rising edges\n"
    "  --ddof N          var and std divide by the count less N\n"
    "  --q 0.1,0.9       quantile's quantiles; several make a new first axis\n"
    "  --method METHOD   theirs: linear (default), lower, higher, nearest or midpoint\n"
    LET_OPTION ORDER_OPTION SKIP_NAN_OPTION WHERE_OPTION MAP_OPTION COMMON_OPTIONS INPUTS
    "\n"
    "Examples:\n"
    "  samefold reduce argmin f64:1000x4x4 --axis 0\n"
    "  samefold reduce sum a=f32:4x100 b=f32:100 --map '(a - b) * (a - b)' --axis -1\n"
    "  samefold reduce mean f32:1000 limit=0.5 --where 'x > limit'\n"
    "  samefold reduce quantile f32:100x3 --axis 0 --q 0.25,0.75\n"
    "  samefold reduce count --keys u8:1000 --bins 4\n"
    "  samefold reduce count f32:1000 --bins 10 --range 0,1\n"
    "  samefold reduce max values.npy --offsets starts.npy -o peaks.npy\n";

static const char map[] =
    "Usage: samefold map EXPR INPUT... [OPTION...]\n"
    "Evaluate EXPR, in C, at each element. It sees the inputs by name, and the element's\n"
    "indices as index0, index1 and so on.\n"
    "\n"
    "  --where EXPR      give 0 for the elements for which EXPR is false\n"
    "  --dtype TYPE      the output's type (default: the widest input array's)\n"
    "  --map-type TYPE   the expression's type (default: the output's)\n"
    LET_OPTION OUTPUT_OPTION INPUTS
    "\n"
    "Examples:\n"
    "  samefold map 'a * x + y' a=2.5 x=f32:2x4 y=f32:4\n"
    "  samefold map '(x - m) / s' f32:2x4 --let 'm=mean[1](x)' --let 's=std[1](x)'\n"
    "  samefold map 'q && d <= t' q=queue.npy d=distance.npy t=0.5 --dtype bool -o next.npy\n";

static const char scan[] =
    "Usage: samefold scan OP INPUT... [OPTION...]\n"
    "Keep every prefix along an axis, or within each segment or bin.\n"
    "\n"
    "OP: sum prod min max logsumexp\n"
    "\n"
    "  --axis N          the axis to scan (default: the last)\n"
    "  --exclusive       stop each prefix before its own element\n"
    "  --offsets FILE    scan each segment of axis 0 that n + 1 offsets mark\n"
    KEY_OPTIONS
    ORDER_OPTION SKIP_NAN_OPTION WHERE_OPTION MAP_OPTION COMMON_OPTIONS INPUTS
    "\n"
    "Examples:\n"
    "  samefold scan max f32:5x3 --axis 0\n"
    "  samefold scan sum f32:8 --keys u8:8 --bins 2\n"
    "  samefold scan sum lengths.npy --exclusive -o starts.npy\n";

static const char selection[] =
    "Usage: samefold select INPUT... --where EXPR [OPTION...]\n"
    "Keep the elements for which EXPR is true, in order, as an array of rank 1.\n"
    "\n"
    "  --indices         keep their flat indices instead\n"
    ORDER_OPTION MAP_OPTION COMMON_OPTIONS INPUTS
    "\n"
    "Examples:\n"
    "  samefold select f32:4x5 --where 'x > 0'\n"
    "  samefold select distance.npy t=0.5 --where 'x <= t' --indices -o near.npy\n";

static const char top[] =
    "Usage: samefold top K INPUT... [OPTION...]\n"
    "Keep the K greatest values along an axis, the greatest first. NaN comes before them all,\n"
    "and equal values come by rising index.\n"
    "\n"
    "  --axis N          the axis to rank along (default: the last)\n"
    "  --smallest        keep the K least instead\n"
    "  --indices         keep their indices instead of their values\n"
    LET_OPTION ORDER_OPTION SKIP_NAN_OPTION WHERE_OPTION MAP_OPTION COMMON_OPTIONS INPUTS
    "\n"
    "Examples:\n"
    "  samefold top 3 f32:4x100\n"
    "  samefold top 2 f32:100x3 --axis 0 --smallest --indices\n";
/* clang-format on */

static const char explain[] =
    "Usage: samefold explain COMMAND... [--source]\n"
    "Show how the device would run a reduce, map, scan, select or top command: the passes,\n"
    "with their schedules, tiles and group sizes; the scratch; and the bytes moved. Nothing runs.\n"
    "\n"
    "  --source   add the kernels' text\n"
    "\n"
    "Examples:\n"
    "  samefold explain reduce sum f32:16384x16384 --axis 0\n"
    "  samefold explain map 'x * x' f32:1000 --source\n";

static const char bench[] =
    "Usage: samefold bench COMMAND... [--json]\n"
    "       samefold bench --cases FILE.tsv [--json]\n"
    "Time a reduce, map, scan, select or top by the device's clock, with its arrays on the\n"
    "device, as a share of the fastest plain read in the same run. The result is first checked\n"
    "against the general schedule's. No file is written.\n"
    "\n"
    "  --cases FILE   time a table of reductions, whose tab-separated columns are name, op,\n"
    "                 dtype, shape and axes, in any order that a heading line gives; on a CPU\n"
    "                 the largest extent is divided by 4\n"
    "  --json         print an object a line, with name, median_us, bytes, ceiling_fraction\n"
    "\n"
    "Examples:\n"
    "  samefold bench reduce argmin f32:256x512x512 --axis 0\n"
    "  samefold bench reduce sum f32:16777216 --keys i32:16777216 --bins 256 --json\n"
    "  samefold bench --cases bench/workloads.tsv\n";

static const char devices[] =
    "Usage: samefold devices [--json]\n"
    "List every backend's devices, and why any cannot be used. A star marks the one that\n"
    "SAMEFOLD_BACKEND chooses; if it chooses none, the command fails after the list.\n"
    "\n"
    "  --json   print an object a line\n"
    "\n"
    "Examples:\n"
    "  samefold devices\n"
    "  SAMEFOLD_BACKEND=opencl:cpu samefold devices --json\n";

static const char check[] =
    "Usage: samefold check [--json] [--only LIST]\n"
    "Test that the device gives the reference bits for every operator, type, layout of a state\n"
    "and kind of problem. It takes a minute or two, and says what became of each case.\n"
    "\n"
    "  --json        print a report to send in, which also has a few speeds; the usual lines\n"
    "                go to standard error\n"
    "  --only LIST   run only the cases with these numbers, and time nothing\n"
    "\n"
    "Examples:\n"
    "  samefold check\n"
    "  SAMEFOLD_BACKEND=opencl:gpu samefold check --json > report.json\n"
    "  samefold check --only 1,29\n";

static void print_operators(void)
{
    enum { NAMES_PER_LINE = 10 };
    for (samefold_op op = 1; samefold_op_name(op); op++)
        printf("%s %s", (op - 1) % NAMES_PER_LINE == 0 ? "\n " : "", samefold_op_name(op));
}

void print_help(cli_command topic)
{
    static const char *const pages[COMMAND_COUNT] = {
        [NO_COMMAND] = overview, [COMMAND_REDUCE] = reduce,    [COMMAND_MAP] = map,
        [COMMAND_SCAN] = scan,   [COMMAND_SELECT] = selection, [COMMAND_EXPLAIN] = explain,
        [COMMAND_BENCH] = bench, [COMMAND_DEVICES] = devices,  [COMMAND_CHECK] = check,
        [COMMAND_TOP] = top,
    };
    const char *page = pages[topic];
    const char *list = strstr(page, OPERATORS);
    if (list) {
        list += strlen(OPERATORS);
        fwrite(page, 1, (size_t)(list - page), stdout);
        print_operators();
    }
    fputs(list ? list : page, stdout);
}
