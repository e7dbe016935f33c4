#include "game.h"
#include "scout_bot.h"

static scout_bot bots[PLAYERS];
static const int WEAPONS[] = {SCOUT_WEAPON_ID_MACHINEGUN, SCOUT_WEAPON_ID_SHOTGUN};
static const int CLASSES[] = {SCOUT_ITEM_CLASS_ITEM_HEALTH_LARGE, SCOUT_ITEM_CLASS_ITEM_ARMOR_COMBAT,
                              SCOUT_ITEM_CLASS_AMMO_BULLETS, SCOUT_ITEM_CLASS_WEAPON_SHOTGUN};

static scout_vec vec(Point point) { return (scout_vec){point.x, point.y, 0}; }
static Point point(scout_vec vec) { return (Point){vec.x, vec.y}; }

// The bot asks these.
static bool is_line_free(scout_bot *bot, scout_vec a, scout_vec b) { return is_clear(point(a), point(b)); }
static double path_length(scout_bot *bot, int goal, scout_vec to) {
    return way_length(point(bot->body.position), point(to));
}
static scout_step way_to(scout_bot *bot, int goal, scout_vec to) {
    scout_vec way = vec(way_direction(point(bot->body.position), point(to)));
    return (scout_step){.direction = way, .facing = way};
}

void start_bot(int who) {
    scout_bot *bot = &bots[who];
    scout_init(bot);
    bot->is_line_free = is_line_free;
    bot->path_length = path_length;
    bot->way_to = way_to;
    bot->game.player_count = PLAYERS;
    bot->game.own_index = who;
    for (int i = 0; i < item_count; i++) scout_add_item(bot, CLASSES[items[i].kind], vec(items[i].at), 20000);
}

Order ask_bot(int who, int time) {
    scout_bot *bot = &bots[who];
    Player *me = &players[who];
    bot->body = (scout_body){vec(me->at), vec(me->velocity), vec(me->look), .on_ground = true};
    bot->inventory = (scout_inventory){me->health, me->armour, .weapon = WEAPONS[me->gun]};
    for (int gun = 0; gun < GUNS; gun++) {
        bot->inventory.owned |= (me->rounds[gun] > 0) << WEAPONS[gun];
        bot->inventory.ammo[WEAPONS[gun]] = me->rounds[gun];
    }
    for (int i = 0; i < PLAYERS; i++) {
        Player *it = &players[i];
        bot->game.players[i] = (scout_player_state){i, it->health > 0, vec(it->at), vec(it->velocity),
                                                    vec(it->look), WEAPONS[it->gun], .whereabouts = -1};
    }
    for (int i = 0; i < item_count; i++) bot->game.items[i].is_there = items[i].back_at <= time;
    scout_controls wish = scout_tick(bot, time);
    return (Order){point(wish.move), point(wish.look), wish.fire, wish.weapon == WEAPONS[SHOTGUN]};
}
