// A small shooter for two, on one floor. It knows nothing of evoarena: glue.c puts the bots in.
#include <stdbool.h>

enum { PLAYERS = 2, MOST_ITEMS = 16, TICK_MS = 50 };
enum { RIFLE, SHOTGUN, GUNS };
enum { MEDKIT, VEST, BULLETS, NEW_SHOTGUN };

typedef struct { double x, y; } Point;
typedef struct { int kind, back_at; Point at; } Item;
typedef struct { Point move, look; bool fire; int gun; } Order;
typedef struct {
    Point at, velocity, look;
    int health, armour, gun, rounds[GUNS], ready_at, frags, pickups;
} Player;

extern Player players[PLAYERS];
extern Item items[MOST_ITEMS];
extern int item_count;

bool is_clear(Point from, Point to);
double way_length(Point from, Point to);  // negative if there is no way
Point way_direction(Point from, Point to);

// The glue gives these.
void start_bot(int who);
Order ask_bot(int who, int time);
