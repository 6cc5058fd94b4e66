// A tiny engine with the AI plugged in: it must mine, raise knights and take a keep. The game is saved and
// resumed on the way.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

#include "fieldcraft.h"

namespace {

constexpr const char *RULES = R"({"resources": ["gold"], "kinds": [
  {"name": "keep", "hit_points": 50, "depot": true},
  {"name": "serf", "hit_points": 2, "speed": 0.5, "cost": [5], "build_time": 20, "made_by": [0],
   "gathering": {"load": 1, "load_time": 10}},
  {"name": "knight", "hit_points": 6, "speed": 0.5, "cost": [5], "build_time": 20, "made_by": [0],
   "weapon": {"min_damage": 1, "max_damage": 1, "cooldown": 5, "range": 1}},
  {"name": "mine", "hit_points": 1, "deposit": {"resource": 0, "slots": 4}}]})";
enum Kind : uint32_t { KEEP, SERF, KNIGHT, MINE };
constexpr uint32_t HIT_POINTS[] = {50, 2, 6, 1};
constexpr uint32_t COST = 5, BUILD_TIME = 20, COOLDOWN = 5, TRIP_TIME = 20;
constexpr double SPEED = 0.5, REACH = 1, RANGE = 2;
constexpr size_t WIDTH = 48, HEIGHT = 20, ENEMY_KEEP = 0;

using Player = std::unique_ptr<FcPlayer, decltype(&fc_player_free)>;

struct Buffer : FcBuffer {
    Buffer() : FcBuffer{} {}
    Buffer(const Buffer &) = delete;
    ~Buffer() { fc_buffer_free(this); }
};

void check(FcStatus status) {
    if (status != FC_OK) throw std::runtime_error(fc_last_error());
}

double distance(FcPoint a, FcPoint b) { return std::hypot(b.x - a.x, b.y - a.y); }

class World {
  public:
    World() {
        spawn(KEEP, 1, {44, 10});
        spawn(KEEP, 0, {6, 10});
        spawn(SERF, 0, {5, 10});
        spawn(MINE, -1, {2, 10});
    }

    uint32_t tick() const { return tick_; }
    bool is_won() const { return units_[ENEMY_KEEP].hit_points == 0; }

    void play_tick(FcPlayer &player) {
        FcObservation seen{};
        seen.tick = tick_++;
        seen.stock = &gold_, seen.stock_count = 1;
        seen.units = units_.data(), seen.unit_count = units_.size();
        seen.reports = reports_.data(), seen.report_count = reports_.size();
        const FcOrder *orders;
        size_t count;
        check(fc_player_decide(&player, &seen, &orders, &count));
        // The map has no walls, so a route is not kept: `at` is its end.
        std::for_each(orders, orders + count, [&](const FcOrder &order) { jobs_[order.unit] = {order, 0}; });

        reports_.clear();
        for (auto job = jobs_.begin(); job != jobs_.end();) {
            FcOrderStatus status = carry_out(job->second);
            reports_.push_back({job->first, status});
            job = status == FC_RUNNING || status == FC_PAID ? std::next(job) : jobs_.erase(job);
        }
        for (const FcUnit &unit : units_) {
            bool hits = unit.kind == KNIGHT && distance(unit.position, units_[ENEMY_KEEP].position) <= RANGE;
            if (hits && tick_ % COOLDOWN == 0 && !is_won()) units_[ENEMY_KEEP].hit_points--;
        }
    }

  private:
    struct Job {
        FcOrder order;
        uint32_t ticks_worked;
    };

    void spawn(uint32_t kind, int32_t owner, FcPoint at) {
        FcUnit unit{};
        unit.id = units_.size(), unit.kind = kind, unit.owner = owner, unit.position = at;
        unit.hit_points = HIT_POINTS[kind], unit.amount = kind == MINE ? 1000 : 0;
        units_.push_back(unit);
    }

    // Says whether the unit has arrived.
    bool walk(uint64_t id, FcPoint goal) {
        FcPoint &at = units_[id].position;
        double left = distance(at, goal);
        if (left <= REACH) return true;
        at = {at.x + (goal.x - at.x) * SPEED / left, at.y + (goal.y - at.y) * SPEED / left};
        return false;
    }

    FcOrderStatus carry_out(Job &job) {
        const FcOrder &order = job.order;
        switch (order.task) {
        case FC_STOP: return FC_DONE;
        case FC_GO: return walk(order.unit, order.at) ? FC_DONE : FC_RUNNING;
        case FC_HOLD: walk(order.unit, order.at); return FC_RUNNING;
        case FC_ATTACK: walk(order.unit, units_[order.target].position); return FC_RUNNING;
        case FC_GATHER:
            if (walk(order.unit, units_[order.target].position) && ++job.ticks_worked % TRIP_TIME == 0) gold_++;
            return FC_RUNNING;
        case FC_TRAIN:
            if (job.ticks_worked == 0 && gold_ < COST) return FC_RUNNING;
            if (job.ticks_worked == 0) gold_ -= COST;
            if (++job.ticks_worked < BUILD_TIME) return FC_PAID;
            spawn(order.index, 0, units_[order.unit].position);
            return FC_DONE;
        default: return FC_FAILED_NOT_ALLOWED;
        }
    }

    uint32_t tick_ = 0, gold_ = 10;
    std::vector<FcUnit> units_;  // An id is an index.
    std::vector<FcReport> reports_;
    std::map<uint64_t, Job> jobs_;
};

Player new_player() {
    std::vector<uint8_t> ground(WIDTH * HEIGHT, FC_OPEN);
    FcStart start{RULES, ground.data(), WIDTH, HEIGHT, 0, 2, nullptr};
    FcPlayer *player;
    check(fc_player_new("fieldcraft", &start, &player));
    return {player, fc_player_free};
}

Player saved_and_resumed(const FcPlayer &player) {
    Buffer saved;
    check(fc_player_save(&player, &saved));
    FcPlayer *resumed;
    check(fc_player_resume(saved.data, saved.length, &resumed));
    return {resumed, fc_player_free};
}

}  // namespace

int main() {
    World world;
    Player player = new_player();
    while (!world.is_won() && world.tick() < 3000) {
        world.play_tick(*player);
        if (world.tick() == 100) player = saved_and_resumed(*player);
    }
    Buffer journal;
    check(fc_player_take_journal(player.get(), &journal));
    std::cout << (world.is_won() ? "The keep fell" : "The keep still stands") << " at tick " << world.tick()
              << ", and " << journal.length << " bytes of journal say why.\n";
    return world.is_won() ? 0 : 1;
}
