// Plays a match of three minutes between two bots, and prints their totals. See game.h.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

enum { COLUMNS = 15, ROWS = 9, MATCH_MS = 180000, ITEM_MS = 20000, DEAD_MS = 2000 };

static const double CELL = 128;   // units
static const double SPEED = 320;  // units a second
static const double RADIUS = 16;  // of a player
static const char ITEM_LETTERS[] = "mvbs";  // in the order of their kinds
static const char *const LEVEL[ROWS] = {
    "###############",
    "#b....#......m#",
    "#.##..#..###..#",
    "#.#s......v#..#",
    "#.#....#...#..#",
    "#.#v......s#..#",
    "#.###..#..##..#",
    "#m.....#.....b#",
    "###############",
};
static const struct { int damage, pellets, refire_ms; double spread; } GUN_FIGURES[GUNS] = {
    {7, 1, 100, 0.017},
    {10, 11, 1000, 0.085},
};

Player players[PLAYERS];
Item items[MOST_ITEMS];
int item_count;

static Point minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }
static double apart(Point a, Point b) { return hypot(a.x - b.x, a.y - b.y); }
static Point middle(int column, int row) { return (Point){(column + 0.5) * CELL, (row + 0.5) * CELL}; }
static bool is_wall(Point at) { return LEVEL[(int)(at.y / CELL)][(int)(at.x / CELL)] == '#'; }

bool is_clear(Point from, Point to) {
    int steps = 1 + (int)(apart(from, to) / 8);
    for (int step = 0; step <= steps; step++) {
        double share = (double)step / steps;
        if (is_wall((Point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share})) return false;
    }
    return true;
}

// Notes in each cell the fewest steps from the first one, plus one.
static void flood(int steps[ROWS][COLUMNS], int column, int row, int count) {
    if (LEVEL[row][column] == '#' || (steps[row][column] && steps[row][column] <= count)) return;
    steps[row][column] = count;
    flood(steps, column + 1, row, count + 1);
    flood(steps, column - 1, row, count + 1);
    flood(steps, column, row + 1, count + 1);
    flood(steps, column, row - 1, count + 1);
}

// The steps between two cells, or -1.
static int steps_between(Point from, Point to) {
    static int steps[ROWS][COLUMNS][ROWS][COLUMNS];
    int column = (int)(to.x / CELL), row = (int)(to.y / CELL);
    if (to.x < 0 || to.y < 0 || column >= COLUMNS || row >= ROWS) return -1;
    flood(steps[row][column], column, row, 1);
    return steps[row][column][(int)(from.y / CELL)][(int)(from.x / CELL)] - 1;
}

double way_length(Point from, Point to) {
    int steps = steps_between(from, to);
    return steps < 0 ? -1 : apart(from, to) < RADIUS ? 0 : fmax(steps * CELL, apart(from, to));
}

Point way_direction(Point from, Point to) {
    static const int SIDES[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    int steps = steps_between(from, to);
    Point next = to;
    if (way_length(from, to) <= 0) return (Point){0, 0};
    for (int side = 0; side < 4 && steps > 0; side++) {
        Point beside = middle((int)(from.x / CELL) + SIDES[side][0], (int)(from.y / CELL) + SIDES[side][1]);
        if (steps_between(beside, to) == steps - 1) next = beside;
    }
    return (Point){(next.x - from.x) / apart(from, next), (next.y - from.y) / apart(from, next)};
}

static void spawn(Player *player) {
    do player->at = middle(rand() % COLUMNS, rand() % ROWS);
    while (is_wall(player->at));
    player->look = (Point){1, 0};
    player->health = player->rounds[RIFLE] = 100;
    player->armour = player->rounds[SHOTGUN] = 0;
    player->gun = RIFLE;
}

static void run(Player *player, Point way) {
    Point *at = &player->at, step = {way.x * SPEED * TICK_MS / 1000, way.y * SPEED * TICK_MS / 1000};
    if (is_wall((Point){at->x + step.x, at->y})) step.x = 0;
    if (is_wall((Point){at->x + step.x, at->y + step.y})) step.y = 0;
    *at = (Point){at->x + step.x, at->y + step.y};
    player->velocity = (Point){step.x * 1000 / TICK_MS, step.y * 1000 / TICK_MS};
}

static void shoot(Player *player, Player *enemy, int time) {
    Point line = minus(enemy->at, player->at);
    double ahead = line.x * player->look.x + line.y * player->look.y;
    double aside = line.x * player->look.y - line.y * player->look.x;
    player->rounds[player->gun]--;
    player->ready_at = time + GUN_FIGURES[player->gun].refire_ms;
    if (enemy->health <= 0 || ahead < 0 || !is_clear(player->at, enemy->at)) return;
    for (int pellet = 0; pellet < GUN_FIGURES[player->gun].pellets; pellet++) {
        double stray = (2.0 * rand() / RAND_MAX - 1) * GUN_FIGURES[player->gun].spread;
        int damage = fabs(aside + stray * ahead) < RADIUS ? GUN_FIGURES[player->gun].damage : 0;
        int absorbed = (int)fmin(damage * 2 / 3, enemy->armour);
        enemy->armour -= absorbed;
        enemy->health -= damage - absorbed;
    }
    if (enemy->health <= 0) {
        player->frags++;
        enemy->ready_at = time + DEAD_MS;
    }
}

static void take_items(Player *player, int time) {
    for (Item *item = items; item < items + item_count; item++) {
        if (item->back_at > time || apart(item->at, player->at) > 2 * RADIUS) continue;
        if (item->kind == MEDKIT) player->health = (int)fmin(player->health + 50, 100);
        if (item->kind == VEST) player->armour = (int)fmin(player->armour + 50, 200);
        if (item->kind == BULLETS) player->rounds[RIFLE] += 50;
        if (item->kind == NEW_SHOTGUN) player->rounds[SHOTGUN] += 10;
        item->back_at = time + ITEM_MS;
        player->pickups++;
    }
}

static void play(int who, int time) {
    Player *player = &players[who];
    Order order = ask_bot(who, time);
    if (player->health <= 0) {
        if (time >= player->ready_at) spawn(player);
        return;
    }
    player->look = order.look;
    player->gun = order.gun;
    run(player, order.move);
    take_items(player, time);
    if (order.fire && time >= player->ready_at && player->rounds[player->gun] > 0)
        shoot(player, &players[1 - who], time);
}

int main(void) {
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            const char *letter = strchr(ITEM_LETTERS, LEVEL[row][column]);
            if (letter) items[item_count++] = (Item){(int)(letter - ITEM_LETTERS), 0, middle(column, row)};
        }
    }
    for (int who = 0; who < PLAYERS; who++) {
        spawn(&players[who]);
        start_bot(who);
    }
    for (int time = 0; time < MATCH_MS; time += TICK_MS)
        for (int who = 0; who < PLAYERS; who++) play(who, time);
    for (int who = 0; who < PLAYERS; who++)
        printf("Player %d: %d frags, %d pickups\n", who, players[who].frags, players[who].pickups);
    return 0;
}
