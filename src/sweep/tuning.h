// Every tuning number of the sweep, with its reason. None is a fact about a chip: each trades the
// time or memory of a check against what it can find. A step is about one API call.
#pragma once

#include <cstdint>

namespace tilewright::sweep {

struct Number {
  int64_t value;
  const char* reason;

  constexpr operator int64_t() const { return value; }
};

struct Fraction {
  int64_t numerator;
  int64_t denominator;
  const char* reason;

  [[nodiscard]] constexpr int64_t of(int64_t whole) const {
    return whole * numerator / denominator;
  }
};

/// Where the other letters stand while one varies.
struct Anchor {
  int64_t near;       ///< The last of the other letters.
  int64_t far;        ///< The rest.
  int64_t inner_end;  ///< The dense range if the last letter varies. 0 leaves the line out.
  int64_t outer_end;  ///< The same for any other letter.
  bool inner_surveyed;
  bool outer_surveyed;
  const char* reason;
};

constexpr int64_t two_to(int power) { return int64_t{1} << power; }

// clang-format off

// Shares of the budget. They are fixed, so that no stage can starve another.
constexpr Fraction kDenseShare          {1, 2,     "Most faults show at small sizes, which are cheap"};
constexpr Fraction kSurveyShare         {15, 100,  "Bisection needs few runs, but large ones"};
constexpr Fraction kComparisonShare     {1, 20,    "A few sizes of each line show a lost offset"};
constexpr Fraction kValuesShare         {1, 20,    "A fault of values shows at nearly any shape"};
constexpr Fraction kSteeringShare       {1, 10,    "Mixed values of several letters reach branches that no line does"};
constexpr Fraction kContractShare       {1, 4,     "On top of the budget. Most contracts take a hundredth of it"};
constexpr Number kLeastContractSteps    {8'000'000,   "A small budget shortens the sweep, but must still find the shapes"};
constexpr Number kMostContractSteps     {100'000'000, "A longer search finds no more"};
constexpr Number kQuickContractSteps    {25'000'000,  "A search that fails after more is not tried on another chip"};
constexpr Fraction kShrinkShare         {1, 10,    "Kept back, so that every finding gets a small case"};
constexpr Fraction kLeastLargeShare     {1, 5,     "Large sizes take what is left, but never less than this"};
constexpr Fraction kOrdinaryLargeShare  {1, 4,     "Of the large sizes' share; the very large ones need the rest"};
constexpr Fraction kShortRunShare       {1, 400,   "A very large case that costs too much still gets this, as a wrapped count ends it early"};
constexpr Fraction kOrdinaryShortRun    {1, 100,   "Of that, for an ordinary case, of which there are many"};
constexpr Fraction kMostForOneCase      {1, 3,     "One kernel that works element by element must not take it all"};

// The cost of a case.
constexpr Number kStepsInBudgetUnit     {1'000'000,   "Keeps --budget a small number"};
constexpr Number kStepsToLaunch         {100,         "Tiling and setting up the cores cost about so many calls"};
constexpr Number kStepsOfDistinctCall   {4,           "On a core that repeats no other, a copy or a vector call is checked in full"};
constexpr Number kStepsOfJunkRange      {2,           "Following one range of junk through a call costs about so many calls"};
constexpr Number kElementsInStep        {32,          "Filling and computing so many elements costs about one call"};
constexpr Number kRepeatsInStep         {4,           "The same, for a kernel that computes whole tiles however short its tensors are"};
constexpr Number kDataBytesInStep       {64,          "The same, for a case that has not run yet"};
constexpr Number kElementsInSlowCall    {4,           "Lets a large case finish if its kernel moves short rows"};
constexpr Number kLeastRun              {1000,        "Steps in which any kernel gets through its first tile"};
constexpr Number kFirstCalls            {200,         "Enough for a kernel to divide UB and start on a tile"};
constexpr Number kCostMargin            {2,           "A case may take so many times its estimate"};

// Memory. The first two are memory_size in the vendor's platform files.
constexpr Number kMostChipMemory        {two_to(36),  "That of Ascend910B1, which is taken as a bound for the other chips too"};
constexpr Number kMemoryOf310P          {24'000'000'000, "That of Ascend310P3"};
constexpr Number kMostDataBytes         {two_to(28),  "For one case's tensors; two such cases may run at once on a laptop"};
constexpr Number kMostFilledBytes       {two_to(30),  "The operator chooses its workspace and outputs, which may dwarf the inputs"};
constexpr Number kLightBytes            {two_to(23),  "Every worker can hold a case this small at once"};
constexpr Number kMostKeptBytes         {48 << 20,    "The tensors that a batch sends back stay in memory until it ends"};
constexpr Number kMostCasesInBatch      {4096,        "Bounds the outcomes in memory, and keeps progress moving"};
constexpr Number kLargestWithData       {two_to(14),  "Beyond it addresses show as much as data, at a fraction of the cost"};
constexpr Number kLargestWithReference  {two_to(16),  "A reference makes data worth more"};

// Kernels that do not end.
constexpr Number kMostHangs             {3,           "Each hang that only the clock can end costs seconds"};
constexpr Number kMostDeaths            {32,          "A case that kills its worker costs only a new one; later ones count as hangs"};
constexpr Number kMostRunaways          {64,          "So many cases given up at a generous limit are no coincidence"};
constexpr Number kMostTracedCalls       {20'000'000,  "A picture is not worth more than a few seconds"};

// Lines through the space.
constexpr Number kDenseEnd              {4096,        "Every length up to here is run: each remainder of blocks, repeats and cores"};
constexpr Number kLeastDenseValues      {256,         "Of a long declared range, however wide its step"};
constexpr Number kShrinkDenseValues     {64,          "Of a line that is added only to shrink a finding"};
constexpr Number kBriefDenseValues      {512,         "Of a form that differs little from another, and has one letter"};
constexpr Number kFewRows               {3,           "Where its other letters stand, if it has more"};
constexpr Number kStepsOfOneSurvey      {8'000'000,   "Of the budget, for each surveyed line of the forms that were found"};
constexpr Number kLeastSurveys          {3,           "Long rows, many rows, and both"};
constexpr Number kLargestGrid           {8192,        "Declared ranges with no more combinations cost less in full than by lines"};
constexpr Number kLeastWave             {8,           "Values of each line in a batch, so that the workers stay busy"};
constexpr Number kWidestWave            {512,         "Wider batches would overrun the allowance"};
constexpr Number kWaveGrowth            {4,           "Batches start narrow, as the cost of a case is not yet known"};
constexpr Anchor kAnchors[] = {
    {1,    1, kDenseEnd, 256, true,  false, "One row, or rows of one element"},
    {3,    3, 1024,      256, false, false, "A few rows, or rows shorter than a block"},
    {64,   2, 256,       256, true,  true,  "Whole blocks"},
    {97,   3, 128,       128, false, true,  "A prime above twice the cores of any chip"},
    {2048, 1, 0,         128, false, true,  "Long rows, so that a very large tensor has few of them"},
};

// The survey of a line.
constexpr Number kFirstOctave           {64,          "Smaller values are in every dense range"};
constexpr Number kHostTestSize          {two_to(18),  "Elements at which a loop of the host side over rows or elements shows"};
constexpr Number kLeastLoopWork         {4096,        "Fewer comparisons at that size are no such loop"};
constexpr Number kSlowHostWork          {two_to(28),  "Comparisons in one call of the host side, which then takes seconds"};
constexpr Number kMostHostWork          {two_to(22),  "A line that would get so slow ends here, as bisection makes hundreds of calls"};
constexpr Number kMostTilingWords       {96,          "Longer tiling data is mostly arrays, with an entry for each core"};
constexpr Number kKeyEdges              {24,          "More changes of the key, or of refusal, follow a remainder and not a size"};
constexpr Number kBlockDimEdges         {64,          "One for each core that joins, on any chip"};
constexpr Number kEdgesOfWord           {3,           "A count of tiles shows its faults at its first few changes"};
constexpr Number kWordEdges             {24,          "Of all the words together"};
constexpr Number kTileEdges             {4,           "Two rounds of a double buffer"};
constexpr Number kMostRegimes           {4,           "Places from which tiles are counted afresh"};
constexpr Number kMostCores             {128,         "A larger block dim follows the length, and is no count of cores"};
constexpr Fraction kRunCeiling          {1, 40,       "Of a line's allowance: one run that costs so much ends the growth"};
constexpr Fraction kRunCeilingOfBudget  {1, 2000,     "The same, where there are few lines"};
constexpr Fraction kCeilingAfterEdges   {1, 8,        "Once the edges are seen, larger runs only refine the estimate of cost"};
constexpr Number kCeilingMargin         {4,           "A run may pass the ceiling by so many times before it is given up"};
constexpr Fraction kDensityKept         {7, 10,       "From one size to the next, so that the cost of a launch fades"};
/// Periods beyond the last edge: the next two, then both sides of 8 tiles, and one past 16.
constexpr int64_t kEdgesAhead[] = {1, 2, 4, 5, 13};

// Large sizes.
constexpr Number kLargestOrdinary       {two_to(27),  "Larger tensors get only their first calls, but for the very large sizes"};
constexpr Number kLargestOrdinaryData   {two_to(22),  "The same for a kernel that needs its data"};
constexpr Number kWidestElementBytes    {16,          "Of all tensors together, where one line goes as far as memory allows"};
constexpr Number kSizesForEachFullRun   {3,           "Takes round and odd sizes in turn, and keeps the sum of them low"};
constexpr Number kVeryLarge             {two_to(29) - 4096, "From here a tensor's bytes may not fit in 31 bits"};
constexpr Number kLargestFoundDimension {two_to(30),  "Of one dimension among several, unless the user gives its range"};
constexpr Number kLeastWrap             {two_to(31),  "Where a count of elements first wraps"};
constexpr Number kPastUnsignedWrap      {5 * two_to(30), "Where an unsigned offset has wrapped on several cores"};
/// Just past where a signed and an unsigned 32-bit count wrap, and where an offset in the middle does.
constexpr int64_t kVeryLargeSizes[] = {two_to(31) + 1, two_to(32) + 1, two_to(33)};

// Comparison across platforms.
/// Round and odd sizes, from a few blocks to several tiles on one core.
constexpr int64_t kComparedSizes[] = {67, 256, 1000, 2048, 3072, 4099, 16384, 49152, 65539};
constexpr Number kLargestCompared       {two_to(22),  "Its outputs cross a socket three times"};
constexpr Number kRacesRunWithData      {3,           "For each warning of a race, to learn whether the stores differ"};

// Steering by coverage.
constexpr Number kStepsOfOneDraw        {8000,        "Of the stage's allowance, for each point that the host side is asked about"};
constexpr Number kMostDraws             {1024,        "For one setup; later ones seldom show a new branch"};
constexpr Number kLargestDrawn          {two_to(22),  "Elements; the surveys see to larger sizes"};
constexpr Number kDrawsAlwaysRun        {4,           "The smallest one in so many is run even if its branches are known"};
constexpr Number kNeighboursOfNewLines  {12,          "Points beside one that ran new lines of the kernel"};
constexpr Number kSteeringBatch         {64,          "Cases between two looks at the allowance"};

// Shrinking.
constexpr Number kJointPoints           {96,          "Smaller cases in which all letters change at once, in each round"};
constexpr Number kMostJointRounds       {24,          "Each must find a smaller case, or the second in a row ends it"};
constexpr Fraction kShareOfOneFinding   {1, 4,        "A very large finding must leave something for the others"};
constexpr Number kScanWidth             {128,         "Values tried at once; the least failing one is usually among the first"};
constexpr Number kMostScatters          {4,           "Rounds of looking away from the line, each followed by bisection"};
constexpr Number kScatterPoints         {24,          "Finds a fault that shows at one length in ten, nine times in ten"};
constexpr Number kScatterThinning       {8,           "Along other letters, the values tried lie an eighth apart"};
constexpr Number kShrinkMargin          {4,           "A smaller case that takes so many times longer is not failing in the same way"};
constexpr Number kLeastShrinkRun        {20'000,      "Calls that it gets even if the failing case stopped at once"};
constexpr Number kWrapGap               {1024,        "Nearer than this to a wrap, plain bisection is as quick"};
constexpr Fraction kStepPastWrap        {1, 6,        "An offset wraps a tile or a share later than a count, so look near the wrap"};

// The report.
constexpr Number kLeastEvidence         {2,           "A rule that fewer lengths bear out may be chance"};
constexpr Fraction kNearlyAll           {9, 10,       "A wrong shape shows on so many cases, and a wrong tail on few round ones"};
constexpr Number kLeastSizesRun         {4,           "A check that ran fewer sizes, and had nearly all refused, has seen nothing"};
constexpr Number kMostKeysListed        {12,          "Fills one line"};

// clang-format on

}  // namespace tilewright::sweep
