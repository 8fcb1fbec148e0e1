#include "options/table.h"

#include "model/device.h"
#include "model/form.h"
#include "options/formats.h"

const CommandInfo command_table[COMMAND_COUNT] = {
    [COMMAND_DEVICES] = {"devices", "", 0, 0, "List the Vulkan devices",
                         "Lists the Vulkan devices, with the index and the name that --device takes.",
                         "unswitch devices"},
    [COMMAND_STUDY] = {"study", "[NAME...]", 0, SIZE_MAX, "Run the built-in studies",
                       "Runs the named studies, or all of them. Each answers one question about the device, "
                       "and checks every output against a CPU reference before it times anything.",
                       "unswitch study uniform --quick -o uniform.html"},
    [COMMAND_INSPECT] = {"inspect", "SHADER", 1, 1, "Show a shader's constants, bindings and needs",
                         "Lists what a shader takes from its host, and whether each specialization constant "
                         "is movable, pinned or unused. SHADER is a .spv file or GLSL. Needs no GPU.",
                         "unswitch inspect blur.spv --template > blur.yaml"},
    [COMMAND_RUN] = {"run", "SHADER... | CASE.yaml... | DIR", 1, SIZE_MAX, "Check and time your own shaders",
                     "Runs each variant on the same inputs, checks that their outputs agree, and times them. "
                     "The first shader, unmodified, is the baseline. A KEY is a constant's name or SpecId, "
                     "or a push member's name, path (light.count) or byte offset (@16). VALUES is 1,2,4 or "
                     "0..25 or 32..1024:x2. A case file can say all that the flags can, and flags win. DIR "
                     "is a capture, and stands for its cases.",
                     "unswitch run blur.comp --buffer 0=f32:1M:random --buffer 1=f32:1M --push n=1M "
                     "--threads 1M --vary RADIUS"},
    [COMMAND_ADVISE] = {"advise", "SHADER | CASE.yaml | DIR", 1, 1,
                        "Find the constants that are worth specializing",
                        "Measures what each movable constant saves, alone and in company, and finds a small "
                        "set to keep specialized. The inputs are given as for run. DIR is a capture: then it "
                        "weighs the push members and constants of all its kernels by their share of the "
                        "program's time, and writes the plan for apply.",
                        "unswitch advise blur.yaml"},
    [COMMAND_CAPTURE] =
        {"capture", "DIR -- PROGRAM [ARGS...]", 1, 1, "Profile a program, and save its dispatches as cases",
         "Runs an unmodified Vulkan program once, says where the GPU's time goes, and saves the "
         "dispatches that take most of it in DIR, with the program's own data. Each is replayed at once. "
         "Standard input and output and the exit status are the program's; the report goes to standard "
         "error.",
         "unswitch capture gen -- llama-bench -m model.gguf -p 0 -n 128", .takes_program = true},
    [COMMAND_APPLY] =
        {"apply", "DIR -- PROGRAM [ARGS...]", 1, 1, "Run a program with the advised values specialized",
         "Runs an unmodified Vulkan program with the plan that advise left in the capture DIR. A dispatch of "
         "a "
         "planned kernel gets a twin of its pipeline, in which the pushed values are specialization "
         "constants. "
         "Standard input and output and the exit status are the program's. The count of replaced dispatches "
         "goes to standard error.",
         "unswitch apply gen -- llama-bench -m model.gguf -p 0 -n 128", .takes_program = true},
    [COMMAND_TUNE] = {"tune", "SHADER... | CASE.yaml", 1, SIZE_MAX, "Search for the best values of constants",
                      "Searches the values of --tune that meet --where, however many there are. Checks each "
                      "point's output against that of the present values, and confirms the best on fresh "
                      "samples. The inputs are given as for run.",
                      "unswitch tune matmul.yaml --budget 60 --log matmul.log"},
    [COMMAND_COMPILE] =
        {"compile", "SHADER... | CASE.yaml... | DIR", 0, SIZE_MAX,
         "See what other GPUs' compilers make of each form",
         "Compiles each variant for chips that need not be there, and shows its registers, occupancy, spills "
         "and "
         "code size. Nothing runs, so buffers and the grid are passed over, and only a member that becomes a "
         "constant needs a value. Needs no GPU.",
         "unswitch compile blur.comp --vary RADIUS --target amd:navi21,amd:navi31"},
    [COMMAND_REWRITE] =
        {"rewrite", "SHADER | CASE.yaml --to FORM --vary KEY,... -o OUT.spv", 1, 1,
         "Write a shader with its values in another form",
         "Moves values to another form, writes the module, and prints the code for the host and the same "
         "change in GLSL. A case gives the shader, its values and --vary. Needs no GPU.",
         "unswitch rewrite blur.spv --to push --vary RADIUS -o blur-push.spv"},
    [COMMAND_REPORT] = {"report", "RESULT.json... | DIR", 1, SIZE_MAX, "Show saved results, in any format",
                        "Reads saved results and writes them in another format. Several files are shown side "
                        "by side. DIR is a capture. Needs no GPU.",
                        "unswitch report laptop.json server.json -o both.html"},
    [COMMAND_DIFF] = {"diff", "OLD.json NEW.json", 2, 2, "Compare two results, and fail on a regression",
                      "Matches the experiments of two results and shows what changed. Exits with 1 for a "
                      "regression past the threshold, or a variant that became wrong; between results of "
                      "compile, for new spills or lower occupancy. Needs no GPU.",
                      "unswitch diff main.json branch.json --threshold 10"},
    [COMMAND_HELP] = {"help", "[COMMAND]", 0, 1, "Explain a command",
                      "Lists the commands, or the options of one.", "unswitch help run"},
};

enum {
    DEVICES = 1 << COMMAND_DEVICES,
    STUDY = 1 << COMMAND_STUDY,
    INSPECT = 1 << COMMAND_INSPECT,
    RUN = 1 << COMMAND_RUN,
    ADVISE = 1 << COMMAND_ADVISE,
    CAPTURE = 1 << COMMAND_CAPTURE,
    APPLY = 1 << COMMAND_APPLY,
    TUNE = 1 << COMMAND_TUNE,
    COMPILE = 1 << COMMAND_COMPILE,
    REWRITE = 1 << COMMAND_REWRITE,
    REPORT = 1 << COMMAND_REPORT,
    DIFF = 1 << COMMAND_DIFF,
    HELP = 1 << COMMAND_HELP,

    RUNNING = RUN | ADVISE | TUNE,
    CASES = RUNNING | COMPILE,
    SHADERS = CASES | INSPECT | REWRITE,
    MEASURING = RUNNING | STUDY,

    PER_VARIANT = IN_CASE | IN_VARIANT | IN_PASS,
    PER_SHAPE = IN_CASE | IN_SHAPE,
    ANYWHERE = PER_VARIANT | IN_SHAPE,
};

static StringList queue_names(Arena *arena, unsigned commands) {
    (void)commands;
    StringList names = {0};
    for (QueueKind queue = QUEUE_GRAPHICS; queue < QUEUE_KINDS; queue++) {
        LIST_ADD(arena, &names, queue_name(queue));
    }
    return names;
}

static StringList form_names(Arena *arena, unsigned commands) {
    (void)commands;
    StringList names = {0};
    for (Form form = 0; form < FORM_COUNT; form++) {
        LIST_ADD(arena, &names, form_name(form));
    }
    return names;
}

const OptionInfo option_table[OPTION_COUNT] = {
    [OPTION_SHADER] = {NULL, "SHADER", SYNTAX_MANY, SHADERS, PER_VARIANT, .key = "shader"},
    [OPTION_LIST] = {"--list", NULL, SYNTAX_SWITCH, STUDY | COMPILE, 0,
                     "List the studies, or for compile the targets that work here", .heading = "Mode"},
    [OPTION_QUICK] = {"--quick", NULL, SYNTAX_SWITCH, STUDY, 0, "Run fewer experiments, for less time each"},
    [OPTION_TEMPLATE] = {"--template", NULL, SYNTAX_SWITCH, INSPECT, 0, "Print a case file to fill in"},
    [OPTION_TO] = {"--to", "FORM", SYNTAX_ONE, REWRITE, 0, "The form to move to", .choices = form_names},
    [OPTION_PUSH_LIMIT] = {"--push-limit", "BYTES", SYNTAX_ONE, REWRITE, 0,
                           "The most that the push block may take (default 128)"},
    [OPTION_TOP] = {"--top", "N", SYNTAX_ONE, CAPTURE, 0, "Save only the N kernels that take the most time"},
    [OPTION_ONLY] = {"--only", "GLOB", SYNTAX_ONE, CAPTURE, 0,
                     "Save only the kernels whose names match, and each of them"},
    [OPTION_MAX_DATA] = {"--max-data", "SIZE", SYNTAX_ONE, CAPTURE, 0,
                         "The most of the program's data to save (default 2G); 0 only profiles"},
    [OPTION_MAX_TWINS] = {"--max-twins", "N", SYNTAX_ONE, APPLY, 0,
                          "The most specialized pipelines that a process may hold (default 256)"},
    [OPTION_MAN] = {"--man", NULL, SYNTAX_SWITCH, HELP, 0, "Print the man page"},
    [OPTION_COMPLETION] = {"--completion", NULL, SYNTAX_SWITCH, HELP, 0, "Print the completion for bash"},

    [OPTION_DEFINE] = {"-D", "NAME[=VALUE]", SYNTAX_PAIR, SHADERS, ANYWHERE, "Define a macro for GLSL",
                       .heading = "Shader", .key = "defines"},
    [OPTION_INCLUDE] = {"-I", "DIR", SYNTAX_MANY, SHADERS, PER_VARIANT, "Look for GLSL includes here too",
                        .key = "includes"},
    [OPTION_TARGET_ENV] = {"--target-env", "ENV", SYNTAX_ONE, SHADERS, PER_VARIANT,
                           "What GLSL is compiled for (default vulkan1.1)"},
    [OPTION_COMPILER] = {"--compiler", "PROGRAM", SYNTAX_ONE, SHADERS, PER_VARIANT,
                         "A glslang or a glslc, with any arguments of your own (default glslangValidator)"},
    [OPTION_ENTRY] = {"--entry", "NAME", SYNTAX_ONE, SHADERS, PER_VARIANT,
                      "The entry point, where the module has several"},

    [OPTION_LET] = {"--let", "NAME=V,...", SYNTAX_PAIRS, CASES | REWRITE, ANYWHERE,
                    "Named numbers. Any size, grid or value may be an expression of these, constants and "
                    "push members, such as ceil(N/BLOCK)",
                    .heading = "Inputs"},
    [OPTION_SPEC] = {"--spec", "KEY=V,...", SYNTAX_PAIRS, CASES | REWRITE, ANYWHERE,
                     "Values of specialization constants"},
    [OPTION_PUSH] = {"--push", "KEY=V,...", SYNTAX_PAIRS, CASES | REWRITE, ANYWHERE,
                     "Values of push constants; without keys, as in 64,32,1, they fill the members in order. "
                     "A buffer's address is address(NAME)"},
    [OPTION_UNIFORM] = {"--uniform", "NAME=V,...", SYNTAX_PAIRS, CASES | REWRITE, ANYWHERE,
                        "Values of the members of uniform buffers"},
    [OPTION_BUFFER] = {"--buffer", "[SET.]BINDING=TYPE:COUNT[:FILL]", SYNTAX_PAIR, CASES, PER_SHAPE,
                       "A buffer, by number or name. TYPE is u8 to u64, i8 to i64, f16, f32 or f64. COUNT "
                       "takes K and M. FILL is "
                       "zero, index, const:V or random[:LO:HI]; without one the buffer is an output. "
                       "Any number of ,MEMBER=FILL may follow it. "
                       "TYPE:@FILE reads raw bytes or a .npy file",
                       .key = "buffers"},
    [OPTION_IMAGE] = {"--image", "BINDING=FORMAT:W[xH[xD]][:FILL]", SYNTAX_PAIR, CASES, PER_SHAPE,
                      "An image or a texel buffer. FORMAT is GLSL's name, such as rgba8. FORMAT:@FILE reads "
                      "a PNG or .npy file",
                      .key = "images"},
    [OPTION_SAMPLER] = {"--sampler", "BINDING=FILTER[:WRAP]", SYNTAX_PAIR, CASES, PER_SHAPE,
                        "A sampler. FILTER is nearest or linear, and WRAP is clamp, repeat, mirror or border",
                        .key = "samplers"},
    [OPTION_BIND] = {"--bind", "BINDING=NAME[@OFFSET+BYTES]", SYNTAX_PAIRS, CASES, ANYWHERE,
                     "The resource that a binding takes, or a list for a descriptor array (default: that of "
                     "its own name or number)"},
    [OPTION_GROUPS] = {"--groups", "X[,Y,Z]", SYNTAX_ONE, CASES, ANYWHERE,
                       "The grid, in workgroups; indirect:NAME reads it from a buffer"},
    [OPTION_THREADS] = {"--threads", "X[,Y,Z]", SYNTAX_ONE, CASES, ANYWHERE,
                        "The grid, in threads: it follows the workgroup size"},
    [OPTION_PER_THREAD] = {"--per-thread", "N|KEY", SYNTAX_ONE, CASES, ANYWHERE,
                           "How many of the items of --threads one thread takes"},
    [OPTION_LOCAL] = {"--local", "X[,Y,Z]", SYNTAX_ONE, CASES | REWRITE, ANYWHERE,
                      "The workgroup size, where your host patches it into the module"},
    [OPTION_SUBGROUP_SIZE] = {"--subgroup-size", "N|any", SYNTAX_ONE, CASES, PER_VARIANT,
                              "Require this subgroup size, or let the driver choose any"},
    [OPTION_FULL_SUBGROUPS] = {"--full-subgroups", NULL, SYNTAX_SWITCH, CASES, PER_VARIANT,
                               "Require that every subgroup is full"},
    [OPTION_ROBUST] = {"--robust", NULL, SYNTAX_SWITCH, CASES, IN_CASE, "Turn on robust buffer access"},
    [OPTION_REPEAT] = {NULL, "N", SYNTAX_ONE, CASES, IN_PASS, .key = "repeat"},
    [OPTION_CLEAR] = {NULL, "NAME", SYNTAX_ONE, CASES, IN_PASS, .key = "clear"},

    [OPTION_VARY] = {"--vary", "KEY,...", SYNTAX_WORDS, CASES | REWRITE, IN_CASE,
                     "The values to move between forms; push:* is every used push member, and spec:* every "
                     "movable constant",
                     .heading = "Variants"},
    [OPTION_FORMS] = {"--forms", "FORM,...", SYNTAX_WORDS, RUN | TUNE | COMPILE, IN_CASE,
                      "The forms to try (default spec,push)", .choices = form_names},
    [OPTION_VALUES] = {"--values", "KEY=VALUES", SYNTAX_PAIRS, CASES | REWRITE, IN_CASE,
                       "The values that a key takes in use, which the hoisted form covers"},
    [OPTION_TUNE] = {"--tune", "KEY=VALUES", SYNTAX_PAIRS, RUN | TUNE | COMPILE, IN_CASE,
                     "The values to try, whose outputs must agree. KEY may also be a name of --let, "
                     "define:MACRO or subgroup-size"},
    [OPTION_WHERE] = {"--where", "CONDITION", SYNTAX_WORDS, RUN | TUNE | COMPILE, IN_CASE,
                      "Try only the tuned values that meet it"},
    [OPTION_SWEEP] = {"--sweep", "KEY=VALUES", SYNTAX_PAIRS, CASES, IN_CASE,
                      "An experiment for each value; their outputs may differ"},

    [OPTION_EXPECT] = {"--expect", "BINDING=FILE", SYNTAX_PAIR, RUNNING, PER_SHAPE,
                       "What a buffer must hold afterwards: raw bytes or a .npy file", .heading = "Checks"},
    [OPTION_RTOL] = {"--rtol", "R", SYNTAX_ONE, RUNNING, PER_SHAPE, "Relative tolerance of floats"},
    [OPTION_ATOL] = {"--atol", "A", SYNTAX_ONE, RUNNING, PER_SHAPE, "Absolute tolerance of floats"},
    [OPTION_UNORDERED] = {"--unordered", "BINDING", SYNTAX_WORDS, RUNNING, IN_CASE,
                          "Compare a buffer's elements in any order"},
    [OPTION_IGNORE] = {"--ignore", "BINDING", SYNTAX_WORDS, RUNNING, IN_CASE, "Do not compare a buffer"},
    [OPTION_DUMP] = {"--dump", "DIR", SYNTAX_ONE, MEASURING & ~TUNE, IN_CASE,
                     "Save each variant's storage buffers and images, as VARIANT.SET.BINDING.bin"},
    [OPTION_CHECK] = {"--check", NULL, SYNTAX_SWITCH, (MEASURING & ~TUNE) | CAPTURE, IN_CASE,
                      "Check outputs and time nothing"},

    [OPTION_STRICT] = {"--strict", NULL, SYNTAX_SWITCH, RUN | COMPILE | DIFF, IN_CASE,
                       "Also fail on whatever leaves a gate blind, such as a skipped variant"},
    [OPTION_THRESHOLD] = {"--threshold", "PERCENT", SYNTAX_ONE, MEASURING | DIFF, IN_CASE,
                          "The smallest difference that counts (default 1, and 5 for diff)",
                          .heading = "Measuring"},
    [OPTION_MAX_TIME] =
        {"--max-time", "SECONDS", SYNTAX_ONE, MEASURING | CAPTURE, IN_CASE,
         "The sampling budget of one experiment (default 2, and less in a study or a capture)"},
    [OPTION_TRIALS] =
        {"--trials", "N", SYNTAX_ONE, TUNE, IN_CASE,
         "How many points to try, those of --log included (default 200, or all that --budget allows)"},
    [OPTION_BUDGET] = {"--budget", "SECONDS", SYNTAX_ONE, TUNE, IN_CASE, "The time for the whole command"},
    [OPTION_LOG] = {"--log", "FILE", SYNTAX_ONE, TUNE, IN_CASE,
                    "Keep the trials here, and resume from those that it has"},
    [OPTION_EVICT] = {"--evict", NULL, SYNTAX_SWITCH, MEASURING, IN_CASE,
                      "Evict the GPU's cache before each sample"},
    [OPTION_OTHER_WORK] = {"--other-work", "SIZE", SYNTAX_ONE, MEASURING, IN_CASE,
                           "Cool the caches before each sample, as other kernels that read this much would"},
    [OPTION_TIMEOUT] = {"--timeout", "SECONDS", SYNTAX_ONE, MEASURING | COMPILE | CAPTURE, IN_CASE,
                        "The longest wait for the device (default 60)"},
    [OPTION_JOBS] = {"--jobs", "N", SYNTAX_ONE, MEASURING | COMPILE | CAPTURE, IN_CASE,
                     "How many pipelines to build at once; 1 builds each alone, when it is needed"},
    [OPTION_SEED] = {"--seed", "N", SYNTAX_ONE, MEASURING, IN_CASE,
                     "The seed of random fills and of the order of samples (default 1)"},
    [OPTION_DEVICE] = {"--device", "INDEX|NAME", SYNTAX_ONE, MEASURING | COMPILE, IN_CASE,
                       "The device, by index or part of its name (default: the best GPU, else lavapipe)"},
    [OPTION_TARGET] =
        {"--target", "NAME,...", SYNTAX_WORDS, COMPILE | STUDY, IN_CASE,
         "Compile for these chips, such as amd:navi21, and run nothing; local is this machine's device"},
    [OPTION_QUEUE] = {"--queue", "KIND", SYNTAX_ONE, MEASURING, IN_CASE,
                      "The kind of queue that your program uses (default: the device's first)",
                      .choices = queue_names},
    [OPTION_VALIDATE] = {"--validate", NULL, SYNTAX_SWITCH, MEASURING | COMPILE, IN_CASE,
                         "Run with the validation layers, and fail on any message"},
    [OPTION_WATCH] = {"--watch", NULL, SYNTAX_SWITCH, RUN, IN_CASE,
                      "Run again whenever a file of the case is saved, and compare with the run before"},

    [OPTION_FORMAT] = {"--format", "FORMAT", SYNTAX_ONE,
                       MEASURING | COMPILE | DEVICES | INSPECT | REWRITE | REPORT | DIFF, IN_CASE,
                       "What standard output gets (default table)", .heading = "Output",
                       .choices = format_names},
    [OPTION_OUTPUT] = {"-o", "FILE", SYNTAX_MANY,
                       MEASURING | COMPILE | CAPTURE | INSPECT | REWRITE | REPORT | DIFF, IN_CASE,
                       "Write a file, in the format that its ending names", .key = "output"},
    [OPTION_PLOTS] = {"--plots", "DIR", SYNTAX_ONE, MEASURING | REPORT, IN_CASE, "Save the plots as SVG"},
    [OPTION_ISA] = {"--isa", "DIR", SYNTAX_ONE, RUN | COMPILE | STUDY, IN_CASE,
                    "Save each variant's machine code as VARIANT.isa, where the driver gives it"},
    [OPTION_FULL] = {"--full", NULL, SYNTAX_SWITCH, STUDY | REPORT, 0,
                     "Show every table, where several studies would get only their answers"},
    [OPTION_DETAILS] = {"--details", NULL, SYNTAX_SWITCH, MEASURING | COMPILE | CAPTURE | REPORT | DIFF,
                        IN_CASE,
                        "Show a row for each variant, kernel or case, where the table would sum them up"},
};
