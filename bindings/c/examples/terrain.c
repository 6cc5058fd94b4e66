// Finds the doors between two rooms, walks round an enemy, shuts the doors and asks for a briefing.

#include <stdio.h>
#include <stdlib.h>

#include "fieldcraft.h"

enum { WIDTH = 61, HEIGHT = 41, WALL_X = 30 };

static void check(FcStatus status) {
    if (status != FC_OK) {
        fprintf(stderr, "fieldcraft: %s\n", status == FC_NONE ? "nothing was found" : fc_last_error());
        exit(EXIT_FAILURE);
    }
}

static void print_route(const FcMap *map, FcPoint from, FcPoint to, const char *personality) {
    FcRouteOptions options = {.radius = 0.5, .personality = personality};
    FcRoute route;
    FcStatus status = fc_map_route(map, from, to, &options, &route);
    if (status == FC_NONE) {
        puts("There is no route.");
        return;
    }
    check(status);
    printf("The %s route is %.0f cells long, through %zu points.\n", personality, route.length, route.point_count);
    fc_route_free(&route);
}

int main(void) {
    static uint8_t passable[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            passable[y][x] = x != WALL_X || abs(y - 9) <= 1 || abs(y - 31) <= 1;
        }
    }
    FcMap *map;
    check(fc_map_new(&passable[0][0], WIDTH, HEIGHT, NULL, &map));

    FcChokepoint door;
    for (size_t index = 0; fc_map_chokepoint(map, index, &door) == FC_OK; index++) {
        printf("A door %.0f wide at (%d, %d).\n", door.width, door.centre.x, door.centre.y);
    }

    FcPoint west = {5, 9}, east = {55, 9};
    FcEnemy guard = {.at = {36, 6}, .sight = 9, .range = 9};
    check(fc_map_set_enemies(map, &guard, 1));
    print_route(map, west, east, "direct");
    print_route(map, west, east, "cautious");

    FcForce force = {.units = 20, .speed = 1, .spacing = 2, .range = 6, .sight = 9};
    FcBuffer briefing;
    check(fc_map_brief(map, west, east, &force, NULL, &briefing));
    puts(briefing.data);
    fc_buffer_free(&briefing);

    check(fc_map_set_passable(map, (FcRect){WALL_X, 0, 1, HEIGHT}, false));
    print_route(map, west, east, "direct");
    fc_map_free(map);
    return EXIT_SUCCESS;
}
