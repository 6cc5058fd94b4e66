// fieldcraft's C interface. Generated from bindings/c/src by cbindgen; docs/c.md is the manual.
//
// x runs right and y down, whole coordinates are cell centres, and lengths are in cells.
// A pointer is NULL or valid for what it is said to point at, and text is UTF-8 that ends in a NUL.
// A NULL that is not allowed gives FC_BAD_INPUT. Results are written only with FC_OK.
// Calls that take a const handle may run on many threads at once; any other needs its handle to itself.

#ifndef FIELDCRAFT_H
#define FIELDCRAFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call went.
typedef enum {
  // Done.
  FC_OK = 0,
  // A well-formed "no": there is no such route or place.
  FC_NONE = 1,
  // An argument was refused and nothing has changed. `fc_last_error` says why.
  FC_BAD_INPUT = 2,
  // A fault in fieldcraft, which `fc_last_error` describes. Free the handle that was used.
  FC_INTERNAL_ERROR = 3,
  // A search found nothing with the work that it was given, which proves nothing.
  FC_OUT_OF_BUDGET = 4,
} FcStatus;

// What a unit can be told to do. Each names the fields of `FcOrder` that it uses.
typedef enum {
  // Drop the present order.
  FC_STOP = 0,
  // Follow `route` to `at`, arriving no sooner than `arrive_at`. Unless `press` is set, fight on the way.
  FC_GO = 1,
  // Carry loads from the deposit `target` to the nearest depot.
  FC_GATHER = 2,
  // Put up a building of the kind `index`, centred on `at`.
  FC_BUILD = 3,
  // Make a unit of the kind `index`.
  FC_TRAIN = 4,
  // Research the upgrade `index`.
  FC_RESEARCH = 5,
  // Destroy `target`.
  FC_ATTACK = 6,
  // Stay within `leash` of `at`, and fight what comes.
  FC_HOLD = 7,
  // Change to the mode `index`, counted as in `FcUnit`.
  FC_SWITCH_MODE = 8,
  // Make `count` units of the kind `index`, as a batch or through the queue.
  FC_TRAIN_MANY = 9,
  // Work on the building site `target`, or mend it.
  FC_REPAIR = 10,
  // Follow `target` and heal it.
  FC_HEAL = 11,
  // Take the capture points of `target`.
  FC_CAPTURE = 12,
  // Go into `target`.
  FC_GARRISON = 13,
  // Come out of a garrison.
  FC_UNGARRISON = 14,
} FcTask;

// What a player knows of one cell.
typedef enum {
  FC_WALL = 0,
  FC_OPEN = 1,
  FC_UNKNOWN = 2,
  // Add an index into the rules' terrains.
  FC_TERRAIN = 3,
} FcGround;

// How an order stands. Report an end once; the unit is then idle.
typedef enum {
  // Under way, and not yet paid for.
  FC_RUNNING = 0,
  // Under way, and its cost has left the stock.
  FC_PAID = 1,
  FC_DONE = 2,
  FC_FAILED_NO_ROUTE = 3,
  FC_FAILED_STUCK = 4,
  FC_FAILED_SITE_BLOCKED = 5,
  FC_FAILED_TARGET_LOST = 6,
  FC_FAILED_CANNOT_PAY = 7,
  FC_FAILED_NOT_ALLOWED = 8,
  FC_FAILED_NO_ROOM = 9,
} FcOrderStatus;

// A number for each cell of a map, such as the damage that a unit would take there.
typedef struct FcInfluence FcInfluence;

// An analysed map with its routes and known enemies.
typedef struct FcMap FcMap;

// The AI on one side of one game.
typedef struct FcPlayer FcPlayer;

// Text or bytes for `fc_buffer_free`. A NUL follows the last byte.
typedef struct {
  char *data;
  size_t length;
} FcBuffer;

// A position in cells.
typedef struct {
  double x;
  double y;
} FcPoint;

// Units that move and fight together.
typedef struct {
  uint32_t units;
  // Cells covered in a unit of time.
  double speed;
  // From the centre of one unit to that of the next.
  double spacing;
  // How far both sides shoot.
  double range;
  // How far both sides see.
  double sight;
} FcForce;

// What one unit or tower adds to an influence: `amount` within `radius`, falling to nothing over `fade` more cells.
typedef struct {
  FcPoint centre;
  double radius;
  double amount;
  double fade;
} FcDisc;

// A column and a row.
typedef struct {
  int32_t x;
  int32_t y;
} FcCell;

// A connected piece of passable ground.
typedef struct {
  uint32_t id;
  // Whether it is a passage much longer than it is wide, and not an open region.
  bool is_corridor;
  // The number of its cells.
  size_t area;
  FcCell centre;
  // Two places can be walked between exactly if they have the same number here.
  uint32_t component;
} FcPlace;

// A narrowing on the way from one place to another.
typedef struct {
  uint32_t id;
  FcCell centre;
  // The impassable cells on either side.
  FcCell ends[2];
  double width;
  // The ids of the places that it joins, which may be the same.
  uint32_t places[2];
} FcChokepoint;

// A rectangle of cells, from its top left one.
typedef struct {
  int32_t x;
  int32_t y;
  int32_t width;
  int32_t height;
} FcRect;

// What a player knows before the first tick.
typedef struct {
  // The game's rules, as JSON.
  const char *rules;
  // An `FcGround` for each cell, row by row from the top.
  const uint8_t *ground;
  size_t width;
  size_t height;
  // The index of the side that it plays.
  uint32_t player;
  size_t player_count;
  // Each player's team, or NULL if all play for themselves.
  const uint32_t *teams;
} FcStart;

// A unit, building or deposit in sight.
typedef struct {
  // Never reused in a game.
  uint64_t id;
  // An index into the rules' kinds.
  uint32_t kind;
  // A player's index, or -1 for nobody's.
  int32_t owner;
  // The centre of its footprint.
  FcPoint position;
  uint32_t hit_points;
  // What a gatherer carries or a deposit has left.
  uint32_t amount;
  // 0 for its ordinary mode, or else one more than an index into its kind's modes.
  uint32_t mode;
  // Ticks until it can fire again.
  uint32_t cooldown;
  // Whether it is a building site.
  bool unfinished;
  // Whether it is off the map for now, as a builder may be.
  bool absent;
} FcUnit;

// How one unit's latest order stands.
typedef struct {
  uint64_t unit;
  // An `FcOrderStatus`.
  uint32_t status;
} FcReport;

// A cell first seen, or changed.
typedef struct {
  FcCell cell;
  // An `FcGround`.
  uint32_t ground;
} FcRevealed;

// What a player sees at one tick. A list may be NULL if its count is 0.
typedef struct {
  // Greater each time.
  uint32_t tick;
  // What can be spent now, of each of the rules' resources.
  const uint32_t *stock;
  size_t stock_count;
  // In any order.
  const FcUnit *units;
  size_t unit_count;
  const FcReport *reports;
  size_t report_count;
  // Since the last observation.
  const FcRevealed *revealed;
  size_t revealed_count;
  // The player's finished upgrades, as indexes into the rules'.
  const uint32_t *upgrades;
  size_t upgrade_count;
} FcObservation;

// A task for one unit, which stands until it is done, fails or is replaced. Unused fields are 0.
typedef struct {
  uint64_t unit;
  FcTask task;
  uint32_t index;
  uint64_t target;
  FcPoint at;
  double leash;
  const FcPoint *route;
  size_t route_count;
  uint32_t arrive_at;
  bool press;
  uint32_t count;
} FcOrder;

// What more there is to say of a unit. All zeros say nothing.
typedef struct {
  // How far it moved in the last tick.
  FcPoint velocity;
  // The share of the work on a building site that is done.
  double progress;
  // The share of its capture points that enemies have taken.
  double captured;
  // The unit that it is garrisoned in, if `is_inside`.
  uint64_t inside;
  bool is_inside;
  // 0, or one more than the index of the resource that a gatherer carries.
  uint32_t carrying;
} FcUnitDetail;

// The room that a player's units take up, and the room that there is.
typedef struct {
  uint32_t used;
  uint32_t room;
} FcPopulation;

// A cell that was seen to change hands.
typedef struct {
  FcCell cell;
  // A player's index, or -1 for nobody's.
  int32_t owner;
} FcClaim;

// The parts of an observation that many games lack. Each pointer may be NULL.
typedef struct {
  // One for each of the observation's units.
  const FcUnitDetail *units;
  const FcPopulation *population;
  // Since the last observation.
  const FcClaim *territory;
  size_t territory_count;
} FcDetails;

// Who travels. All zeros ask for the quickest route for a point.
typedef struct {
  // The unit's radius.
  double radius;
  // Whether to get as near as possible, where an end is blocked or the goal is cut off.
  bool nearest;
  // "direct", or "cautious" to keep out of the enemies' sight and fire. NULL is "direct".
  const char *personality;
} FcRouteOptions;

// A way to walk straight from point to point, for `fc_route_free`.
typedef struct {
  FcPoint *points;
  size_t point_count;
  double length;
  // False if it stops as near to the goal as it can get.
  bool reaches_goal;
} FcRoute;

// An influence, and how many cells a unit would walk to avoid one cell in which it is 1.
typedef struct {
  const FcInfluence *influence;
  double weight;
} FcWeight;

// A spot to fall back to.
typedef struct {
  FcPoint at;
  // What a cell's walk costs there beyond its length.
  double hazard;
  // The length of the shortest walk to it.
  double walk;
} FcRefuge;

// A known enemy, with how far it sees and shoots.
typedef struct {
  FcPoint at;
  double sight;
  double range;
} FcEnemy;

// A way up from one level of ground to another.
typedef struct {
  // The level cells in the middle of its upper and lower edges.
  FcCell top;
  FcCell bottom;
  double width;
  double rise;
} FcRamp;

// One base, as a player who starts somewhere sees it.
typedef struct {
  FcPoint centre;
  bool is_start;
  // The shortest walk to it, or infinity.
  double walk;
  // The id of the last chokepoint that an attacker passes, or -1.
  int64_t way_in;
  // That chokepoint's centre, or else the base's.
  FcPoint entrance;
  // The index of the ramp there, or -1.
  int64_t ramp;
} FcExpansion;

// A position in the coordinates of a navigation mesh.
typedef struct {
  double x;
  double y;
  double z;
} FcMeshPoint;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// This release, such as "0.1.0".
const char *fc_version(void);

// Why this thread's last failed call failed. The text lasts until its next one fails.
const char *fc_last_error(void);

// Frees a buffer's data and zeroes it. NULL or a zeroed buffer is left alone.
void fc_buffer_free(FcBuffer *buffer);

// Briefs `force` on an attack: avenues, key terrain, ambushes and a timed plan. `json` gets what
// `fieldcraft brief --json` prints, and `text` the same as sentences. Either may be NULL.
FcStatus fc_map_brief(const FcMap *map,
                      FcPoint from,
                      FcPoint to,
                      const FcForce *force,
                      FcBuffer *json,
                      FcBuffer *text);

// Makes an influence of `width` times `height` values, given row by row from the top, or all 0 if `values` is NULL.
FcStatus fc_influence_new(const float *values,
                          size_t width,
                          size_t height,
                          FcInfluence **influence);

// Frees an influence, or does nothing with NULL.
void fc_influence_free(FcInfluence *influence);

// Adds a disc, in time that follows its area.
FcStatus fc_influence_add_disc(FcInfluence *influence, const FcDisc *added);

// Takes away just what `fc_influence_add_disc` added for this disc.
FcStatus fc_influence_remove_disc(FcInfluence *influence, const FcDisc *removed);

// Gives the value of a cell, or `FC_NONE` off the map.
FcStatus fc_influence_at(const FcInfluence *influence, FcCell cell, double *value);

// Analyses `width` times `height` cells, given row by row from the top, of which those that are not 0 are
// passable. `options` is JSON or NULL.
FcStatus fc_map_new(const uint8_t *cells, size_t width, size_t height, const char *options, FcMap **map);

// Analyses the map file at `path`, or the bundled map of that name. `options` is JSON or NULL.
FcStatus fc_map_read(const char *path, const char *options, FcMap **map);

// Analyses a navigation mesh. `vertices` holds x, y and z for each vertex, and `triangles` three indices for each
// triangle. `options` is JSON or NULL.
FcStatus fc_map_new_mesh(const float *vertices,
                         size_t vertex_count,
                         const uint32_t *triangles,
                         size_t triangle_count,
                         const char *options,
                         FcMap **map);

// Frees a map, or does nothing with NULL.
void fc_map_free(FcMap *map);

// The number of columns, or 0 for NULL.
size_t fc_map_width(const FcMap *map);

// The number of rows, or 0 for NULL.
size_t fc_map_height(const FcMap *map);

// Gives the place at `index` in order of id, or `FC_NONE` past the last.
FcStatus fc_map_place(const FcMap *map, size_t index, FcPlace *place);

// Gives the chokepoint at `index` in order of id, or `FC_NONE` past the last.
FcStatus fc_map_chokepoint(const FcMap *map, size_t index, FcChokepoint *chokepoint);

// Gives the id of the place that holds `cell`, or `FC_NONE` if it is impassable or off the map.
FcStatus fc_map_place_at(const FcMap *map, FcCell cell, uint32_t *id);

// Gives the whole analysis as the JSON of `fieldcraft analyze --outlines`, in world coordinates.
FcStatus fc_map_report(const FcMap *map, FcBuffer *json);

// Makes a rectangle open ground or wall. Places and routes follow at once.
FcStatus fc_map_set_passable(FcMap *map, FcRect rect, bool passable);

// Makes any edit, given as JSON. Unless `changes` is NULL, it gets JSON that lists the cells, places and
// chokepoints affected.
FcStatus fc_map_edit(FcMap *map, const char *edit, FcBuffer *changes);

// Makes a player. `name` is as for `fieldcraft play`: "fieldcraft", a doctrine file, "fieldcraft:massing=off".
FcStatus fc_player_new(const char *name,
                       const FcStart *start,
                       FcPlayer **player);

// As `fc_player_new`, from a start in JSON, which can also tell of the engine's skills and of disclosed units.
FcStatus fc_player_new_json(const char *name,
                            const char *start,
                            FcPlayer **player);

// Frees a player, or does nothing with NULL.
void fc_player_free(FcPlayer *player);

// Gives the orders that change at this tick. They belong to the player, and last until it next decides or is freed.
FcStatus fc_player_decide(FcPlayer *player,
                          const FcObservation *observation,
                          const FcOrder **orders,
                          size_t *count);

// As `fc_player_decide`, with velocities, building sites, garrisons, population and territory. `details` may be NULL.
FcStatus fc_player_decide_in_detail(FcPlayer *player,
                                    const FcObservation *observation,
                                    const FcDetails *details,
                                    const FcOrder **orders,
                                    size_t *count);

// As `fc_player_decide`, in JSON, which can tell all that an observation holds, actions in progress too.
FcStatus fc_player_decide_json(FcPlayer *player, const char *observation, FcBuffer *orders);

// Hands the player a person's orders: the text of an orders file, or the same as JSON.
FcStatus fc_player_give_orders(FcPlayer *player, const char *orders);

// Has the player do as the game says: reserve units or stock, work for a goal, keep off kinds or areas, attack, hold,
// change its difficulty, or run only its economy or its army. `instruction` is JSON, such as
// `{"do": "attack", "at": [40, 12], "by": 900}`.
FcStatus fc_player_instruct(FcPlayer *player,
                            const char *instruction);

// Takes the decisions made since the last call, with their reasons, as a JSON list.
// Of over 20,000 that wait to be taken, one entry counts the oldest in their place.
FcStatus fc_player_take_journal(FcPlayer *player, FcBuffer *json);

// Gives the player's whole state, for a saved game.
FcStatus fc_player_save(const FcPlayer *player, FcBuffer *saved);

// Makes a player from the `length` bytes that this release saved. It plays on as the original would have.
FcStatus fc_player_resume(const char *saved, size_t length, FcPlayer **player);

// Finds a route, or gives `FC_NONE`. `options` may be NULL.
FcStatus fc_map_route(const FcMap *map,
                      FcPoint from,
                      FcPoint to,
                      const FcRouteOptions *options,
                      FcRoute *route);

// As `fc_map_route`, for a unit that also pays for `count` influences.
FcStatus fc_map_route_weighing(const FcMap *map,
                               FcPoint from,
                               FcPoint to,
                               const FcRouteOptions *options,
                               const FcWeight *weights,
                               size_t count,
                               FcRoute *route);

// Finds the spot within `walk` cells of walking where the personality's hazards and `count` influences are least.
// Up to `tolerated` counts as none, and of equally safe spots it takes the cheapest to reach. `options` may be NULL.
FcStatus fc_map_safest_spot(const FcMap *map,
                            FcPoint from,
                            double walk,
                            double tolerated,
                            const FcRouteOptions *options,
                            const FcWeight *weights,
                            size_t count,
                            FcRefuge *refuge);

// Frees a route's points and zeroes them. NULL or a zeroed route is left alone.
void fc_route_free(FcRoute *route);

// Replaces the enemies that routes and briefings know of.
FcStatus fc_map_set_enemies(FcMap *map, const FcEnemy *enemies, size_t count);

// Finds the quickest build order. `rules` and `request` are JSON, the request such as
// `{"have": {"Nexus": 1, "Probe": 4}, "stock": [50], "goal": {"Zealot": 4}}`. More `work` gives a better order; 0 is
// the usual amount, under a second. `json` gets what `fieldcraft build-order --json` prints, and `text` the same for
// a player to read. Either may be NULL. FC_NONE means that the goal cannot be reached, and FC_OUT_OF_BUDGET that no
// order was found with that work.
FcStatus fc_build_order(const char *rules,
                        const char *request,
                        uint64_t work,
                        FcBuffer *json,
                        FcBuffer *text);

// Gives the ramp at `index`, or `FC_NONE` past the last. A map with no heights has none.
FcStatus fc_map_ramp(const FcMap *map, size_t index, FcRamp *ramp);

// Writes up to `capacity` bases, the nearest on foot from `from` first. `count` gets the number that the map has.
FcStatus fc_map_expansions(const FcMap *map,
                           FcPoint from,
                           FcExpansion *bases,
                           size_t capacity,
                           size_t *count);

// Tells what the AI makes of `rules`, which are JSON. `opening` is NULL or JSON, such as
// `{"have": {"hall": 1, "serf": 4}, "stock": [50]}`. `json` gets what `fieldcraft check --json` prints, and `text` the
// report. Either may be NULL.
FcStatus fc_check_rules(const char *rules,
                        const char *opening,
                        FcBuffer *json,
                        FcBuffer *text);

// Records the game from now on, as this player sees it, with its reasons.
FcStatus fc_player_record(FcPlayer *player);

// Gives the bytes of a replay file, for `fieldcraft serve` and `explain`. `winner` is a team, or -1 for none.
FcStatus fc_player_replay(const FcPlayer *player, int32_t winner, FcBuffer *replay);

// Answers "why?" from the `length` bytes of a replay. `question` is NULL for the whole story, or JSON such as
// `{"tick": 900}` or `{"unit": 7}`. `json` and `text` get what `fieldcraft explain` prints. Either may be NULL.
FcStatus fc_explain(const char *replay,
                    size_t length,
                    const char *question,
                    FcBuffer *json,
                    FcBuffer *text);

// The note at `index`, or NULL past the last. Notes say what the reader took from custom and not from an option,
// such as which layer blocks. Show them to the user. The text lasts until the map is freed.
const char *fc_map_note(const FcMap *map,
                        size_t index);

// Gives a position in cells in the world that the options `cell_size`, `origin` and `y_up` describe.
FcStatus fc_map_to_world(const FcMap *map, FcPoint cells, FcPoint *world);

// The reverse of `fc_map_to_world`.
FcStatus fc_map_to_cells(const FcMap *map, FcPoint world, FcPoint *cells);

// Gives the point of the mesh at a position in cells.
FcStatus fc_map_to_mesh(const FcMap *map, FcPoint cells, FcMeshPoint *point);

// Gives where a unit at a point of the mesh stands, in cells, or `FC_NONE` off the mesh. By the mesh's rim that is an
// open cell close by.
FcStatus fc_map_from_mesh(const FcMap *map,
                          FcMeshPoint point,
                          FcPoint *cells);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FIELDCRAFT_H */
