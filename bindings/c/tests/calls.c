// Checks answers, and that each mistake gives a status and a message.

#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fieldcraft.h"

#define REFUSES(call, cause) refuses(call, cause, __LINE__)

static void refuses(FcStatus status, const char *cause, int line) {
    if (status != FC_BAD_INPUT || !strstr(fc_last_error(), cause)) {
        fprintf(stderr, "line %d: status %d, \"%s\"\n", line, status, fc_last_error());
        exit(EXIT_FAILURE);
    }
}

static void holds(FcBuffer *buffer, const char *part) {
    assert(strlen(buffer->data) == buffer->length && strstr(buffer->data, part));
    fc_buffer_free(buffer);
    fc_buffer_free(buffer);
}

static const uint8_t CELLS[] = {1, 0, 1, 1, 0, 1, 1, 1, 1};
static const FcPoint LEFT = {0, 0}, RIGHT = {2, 0};

static void maps_are_made_or_refused(void) {
    FcMap *map = NULL;
    REFUSES(fc_map_new(NULL, 3, 3, NULL, &map), "cells is NULL");
    REFUSES(fc_map_new(CELLS, SIZE_MAX, SIZE_MAX, NULL, &map), "16384");
    REFUSES(fc_map_new(CELLS, 3, 3, NULL, NULL), "map is NULL");
    REFUSES(fc_map_new(CELLS, 3, 3, "{\"profile\": \"boat\"}", &map), "wheeled");
    REFUSES(fc_map_new(CELLS, 3, 3, "{\"kinds\": [\"wall\"]}", &map), "kind");
    REFUSES(fc_map_read("\xff", NULL, &map), "not UTF-8");
    REFUSES(fc_map_read("missing.map", NULL, &map), "missing.map: cannot be read");
    assert(map == NULL && fc_map_width(map) == 0 && strchr(fc_version(), '.'));
    fc_map_free(map);

    FcBuffer report;
    assert(fc_map_read("crossroads", "{\"profile\": \"infantry\"}", &map) == FC_OK);
    assert(fc_map_report(map, &report) == FC_OK);
    holds(&report, "\"chokepoints\":[{");
    fc_map_free(map);

    assert(fc_map_read("../../crates/formats/tests/samples/project-1.fieldcraft", NULL, &map) == FC_OK);
    assert(fc_map_report(map, &report) == FC_OK);
    holds(&report, "\"scale\":4.0");
    fc_map_free(map);
}

static void the_reader_leaves_notes(void) {
    FcMap *map;
    assert(fc_map_read("tests/walls.tmx", NULL, &map) == FC_OK);
    assert(strstr(fc_map_note(map, 0), "--layer collision") && fc_map_note(map, 1) == NULL);
    fc_map_free(map);
    assert(fc_map_read("tests/walls.tmx", "{\"read\": {\"layers\": [\"Collision\"]}}", &map) == FC_OK);
    assert(fc_map_note(map, 0) == NULL && fc_map_note(NULL, 0) == NULL);
    fc_map_free(map);
}

static void a_map_keeps_its_place_in_the_world(void) {
    const char *options = "{\"read\": {\"cell_size\": 2, \"origin\": [100, 50], \"y_up\": true}}";
    FcMap *maps[2];
    assert(fc_map_new(CELLS, 3, 3, options, &maps[0]) == FC_OK);
    assert(fc_map_read("tests/walls.tmx", options, &maps[1]) == FC_OK);
    for (int index = 0; index < 2; index++) {
        FcPoint point;
        FcBuffer report;
        assert(fc_map_to_world(maps[index], RIGHT, &point) == FC_OK && point.x == 105 && point.y == 55);
        assert(fc_map_to_cells(maps[index], point, &point) == FC_OK && point.x == 2 && point.y == 0);
        REFUSES(fc_map_to_world(maps[index], RIGHT, NULL), "world is NULL");
        assert(fc_map_report(maps[index], &report) == FC_OK);
        holds(&report, "[100.0,56.0]");
        fc_map_free(maps[index]);
    }
    REFUSES(fc_map_new(CELLS, 3, 3, "{\"read\": {\"cell_size\": 0}}", maps), "cell size");
}

static void routes_follow_edits(void) {
    FcMap *map;
    FcRoute route;
    FcPlace place;
    FcBuffer text;
    uint32_t id;
    assert(fc_map_new(CELLS, 3, 3, NULL, &map) == FC_OK && fc_map_height(map) == 3);
    assert(fc_map_place(map, 0, &place) == FC_OK && fc_map_place(map, 9, &place) == FC_NONE);
    assert(fc_map_place_at(map, place.centre, &id) == FC_OK && id == place.id);
    assert(fc_map_place_at(map, (FcCell){INT32_MIN, 0}, &id) == FC_NONE);
    assert(fc_map_route(map, LEFT, RIGHT, NULL, &route) == FC_OK);
    assert(fabs(route.length - (1 + 2 * sqrt(2.5))) < 1e-9 && route.points[route.point_count - 1].x == 2);
    fc_route_free(&route);
    REFUSES(fc_map_route(map, (FcPoint){NAN, 0}, RIGHT, NULL, &route), "start");
    REFUSES(fc_map_route(NULL, LEFT, RIGHT, NULL, &route), "map is NULL");
    REFUSES(fc_map_set_enemies(map, NULL, 1), "enemies is NULL");
    REFUSES(fc_map_brief(map, LEFT, RIGHT, &(FcForce){0}, &text, NULL), "must be");
    assert(fc_map_brief(map, LEFT, RIGHT, &(FcForce){2, 1, 1, 2, 3}, &text, NULL) == FC_OK);
    holds(&text, "\"avenues\":[{");

    REFUSES(fc_map_edit(map, "{\"dig\": 1}", NULL), "dig");
    assert(fc_map_edit(map, "{\"block\": {\"cells\": [[1, 2]]}}", &text) == FC_OK);
    holds(&text, "\"cells\":[[1,2]]");
    assert(fc_map_route(map, LEFT, RIGHT, NULL, &route) == FC_NONE);
    assert(fc_map_set_passable(map, (FcRect){-5, -5, INT32_MAX, INT32_MAX}, true) == FC_OK);
    assert(fc_map_route(map, LEFT, RIGHT, NULL, &route) == FC_OK && route.length == 2);
    fc_route_free(&route);
    fc_map_free(map);
}

static void players_check_what_they_are_told(void) {
    FcStart start = {"{\"kinds\": [{\"name\": \"hut\", \"hit_points\": 5}]}", CELLS, 3, 3, 2, 2, NULL};
    FcPlayer *player;
    REFUSES(fc_player_new("fieldcraft", &start, &player), "no player 2");
    start.player = 0;
    REFUSES(fc_player_new("nobody", &start, &player), "rush");
    REFUSES(fc_player_resume("rubbish", 7, &player), "not a sound");
    assert(fc_player_new("fieldcraft", &start, &player) == FC_OK);
    FcBuffer replay, text;
    REFUSES(fc_player_replay(player, -1, &replay), "not being recorded");
    assert(fc_player_record(player) == FC_OK);

    const FcOrder *orders;
    size_t count;
    FcUnit unit = {.id = 7, .kind = 1, .hit_points = 5};
    FcReport report = {7, 99};
    FcObservation seen = {.units = &unit, .unit_count = 1, .reports = &report};
    REFUSES(fc_player_decide(player, &seen, &orders, &count), "unit 7: there is no kind 1");
    unit.kind = 0, seen.report_count = 1;
    REFUSES(fc_player_decide(player, &seen, &orders, &count), "99 is no FcOrderStatus");
    seen.report_count = 0;
    assert(fc_player_decide(player, &seen, &orders, &count) == FC_OK && count == 0);

    FcBuffer json;
    REFUSES(fc_player_decide_json(player, "{\"tick\": 0}", &json), "not after");
    assert(fc_player_decide_json(player, "{\"tick\": 1}", &json) == FC_OK);
    holds(&json, "[]");
    REFUSES(fc_player_give_orders(player, "version = 1"), "groups");
    assert(fc_player_instruct(player, "{\"do\": \"reserve_units\", \"units\": [7]}") == FC_OK);
    REFUSES(fc_player_instruct(player, "{\"do\": \"hold\", \"at\": [900, 0]}"), "off the map");
    REFUSES(fc_player_instruct(player, "{\"do\": \"dance\"}"), "dance");

    REFUSES(fc_player_replay(player, 9, &replay), "no team 9");
    assert(fc_player_replay(player, 0, &replay) == FC_OK);
    REFUSES(fc_explain(replay.data, replay.length - 9, NULL, NULL, &text), "not a sound replay");
    assert(fc_explain(replay.data, replay.length, "{\"unit\": 7, \"tick\": 0}", NULL, &text) == FC_OK);
    holds(&text, "Unit 7 (hut)");
    fc_buffer_free(&replay);
    REFUSES(fc_check_rules("{\"kinds\": 3}", NULL, NULL, &text), "rules");
    assert(fc_check_rules(start.rules, NULL, NULL, &text) == FC_OK);
    holds(&text, "hut");
    fc_player_free(player);
}

static void a_start_can_name_terrains_and_skills(void) {
    uint8_t ground[] = {FC_OPEN, FC_TERRAIN + 1};
    FcStart start = {"{\"terrains\": [{\"name\": \"marsh\", \"speed\": 0.5}]}", ground, 2, 1, 0, 2, NULL};
    FcPlayer *player;
    REFUSES(fc_player_new("idle", &start, &player), "no terrain 1");
    ground[1] = FC_TERRAIN;
    assert(fc_player_new("idle", &start, &player) == FC_OK);
    fc_player_free(player);

#define START(skill)                                                                    \
    "{\"rules\": {}, \"player\": 0, \"teams\": [0, 1], \"skills\": {\"" skill "\": true}," \
    " \"ground\": {\"width\": 1, \"height\": 1, \"values\": [\"open\"]}}"
    REFUSES(fc_player_new_json("idle", START("kite"), &player), "kite");
    assert(fc_player_new_json("idle", START("kites"), &player) == FC_OK);
    fc_player_free(player);
}

static void a_build_order_is_found_or_refused(void) {
    const char *rules = "{\"resources\": [\"gold\"], \"kinds\": [{\"name\": \"camp\", \"income\": [1]},"
                        " {\"name\": \"guard\", \"speed\": 1, \"cost\": [30], \"build_time\": 20, \"made_by\": [0]}]}";
    FcBuffer json, text;
    assert(fc_build_order(rules, "{\"have\": {\"camp\": 1}, \"goal\": {\"guard\": 2}}", 1000, &json, &text) == FC_OK);
    holds(&json, "\"makespan\":80");
    holds(&text, "Finished at tick 80.");
    assert(fc_build_order(rules, "{\"goal\": {\"guard\": 2}}", 1000, &json, NULL) == FC_NONE);
    REFUSES(fc_build_order(rules, "{\"goal\": {\"gard\": 2}}", 1000, &json, NULL), "the nearest is \"guard\"");
}

static void a_route_goes_round_an_influence(void) {
    uint8_t cells[40 * 30];
    memset(cells, 1, sizeof cells);
    FcMap *map;
    FcInfluence *danger, *small;
    const FcDisc tower = {{20, 15}, 6, 5, 0};
    const FcPoint west = {2, 15}, east = {37, 15};
    const float not_numbers[] = {0, NAN};
    assert(fc_map_new(cells, 40, 30, NULL, &map) == FC_OK && fc_influence_new(NULL, 40, 30, &danger) == FC_OK);
    REFUSES(fc_influence_new(not_numbers, 2, 1, &small), "(1, 0) is not a number");
    assert(fc_influence_new(not_numbers, 1, 1, &small) == FC_OK && fc_influence_add_disc(danger, &tower) == FC_OK);

    FcRoute route;
    FcRefuge refuge;
    double value;
    const FcWeight weights[] = {{danger, 2}, {small, 1}, {NULL, 1}};
    assert(fc_map_route_weighing(map, west, east, NULL, weights, 1, &route) == FC_OK && route.length > 36);
    fc_route_free(&route);
    assert(fc_map_safest_spot(map, tower.centre, 10, 0, NULL, weights, 1, &refuge) == FC_OK);
    assert(refuge.hazard == 0 && refuge.walk > 6 && refuge.walk < 8);
    REFUSES(fc_map_route_weighing(map, west, east, NULL, weights, 2, &route), "1 by 1");
    REFUSES(fc_map_route_weighing(map, west, east, NULL, weights + 2, 1, &route), "influence is NULL");
    assert(fc_influence_remove_disc(danger, &tower) == FC_OK);
    assert(fc_influence_at(danger, (FcCell){20, 15}, &value) == FC_OK && value == 0);
    assert(fc_influence_at(danger, (FcCell){40, 15}, &value) == FC_NONE);
    fc_influence_free(danger);
    fc_influence_free(small);
    fc_map_free(map);
}

static void bases_come_in_order_of_the_walk(void) {
    FcMap *map;
    FcExpansion bases[2];
    FcMeshPoint point;
    size_t count;
    assert(fc_map_read("highlands", NULL, &map) == FC_OK);
    assert(fc_map_expansions(map, (FcPoint){225, 33}, bases, 2, &count) == FC_OK && count == 2);
    assert(bases[0].walk < 2 && bases[1].walk > 200 && bases[1].is_start && bases[1].way_in >= 0);
    REFUSES(fc_map_expansions(map, (FcPoint){225, 33}, NULL, 2, &count), "bases is NULL");
    REFUSES(fc_map_to_mesh(map, LEFT, &point), "not made from a mesh");
    fc_map_free(map);
}

static void a_mesh_keeps_its_heights(void) {
    // A floor, a slope and a higher floor, side by side.
    const float vertices[] = {0, 0, 0, 0, 0, 8, 20, 0, 0, 20, 0, 8, 24, 2, 0, 24, 2, 8, 44, 2, 0, 44, 2, 8};
    const uint32_t triangles[] = {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5, 4, 5, 6, 6, 5, 7};
    FcMap *map;
    FcPoint cells;
    FcMeshPoint point;
    FcRamp ramp;
    REFUSES(fc_map_new_mesh(vertices, 7, triangles, 6, NULL, &map), "7 vertices");
    assert(fc_map_new_mesh(vertices, 8, triangles, 6, "{\"read\": {\"cell_size\": 0.5}}", &map) == FC_OK);
    assert(fc_map_from_mesh(map, (FcMeshPoint){22, 0, 3}, &cells) == FC_OK);
    assert(fc_map_to_mesh(map, cells, &point) == FC_OK && point.x == 22 && point.y == 1 && point.z == 3);
    assert(fc_map_from_mesh(map, (FcMeshPoint){22, 0, 9}, &cells) == FC_NONE);
    assert(fc_map_ramp(map, 0, &ramp) == FC_OK && ramp.top.x > ramp.bottom.x && ramp.width == 16 && ramp.rise == 4);
    assert(fc_map_ramp(map, 1, &ramp) == FC_NONE);
    fc_map_free(map);
}

int main(void) {
    maps_are_made_or_refused();
    the_reader_leaves_notes();
    a_map_keeps_its_place_in_the_world();
    routes_follow_edits();
    a_route_goes_round_an_influence();
    bases_come_in_order_of_the_walk();
    a_mesh_keeps_its_heights();
    players_check_what_they_are_told();
    a_start_can_name_terrains_and_skills();
    a_build_order_is_found_or_refused();
    return EXIT_SUCCESS;
}
