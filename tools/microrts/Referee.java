// SPDX-License-Identifier: GPL-3.0-only
import ai.core.AI;
import ai.socket.SocketAI;
import com.eclipsesource.json.JsonObject;
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import rts.*;
import rts.units.*;

/** Judges headless microRTS games. Start it with the `referee` script beside this file. */
public class Referee {
    static final int TICK_MS = 100, PRE_GAME_MS = 1000, SILENCE_MS = 10_000, STUCK_MS = 15_000;

    static final Map<String, String> BOTS = new TreeMap<>(Map.ofEntries(
            Map.entry("Coac", "ai.coac.CoacAI"),
            Map.entry("Mayari", "mayariBot.mayari"),
            Map.entry("WorkerRush", "ai.abstraction.WorkerRush"),
            Map.entry("LightRush", "ai.abstraction.LightRush"),
            Map.entry("HeavyRush", "ai.abstraction.HeavyRush"),
            Map.entry("RangedRush", "ai.abstraction.RangedRush"),
            Map.entry("NaiveMCTS", "ai.mcts.naivemcts.NaiveMCTS"),
            Map.entry("Droplet", "GNS.Droplet"),
            Map.entry("Izanagi", "ai.competition.IzanagiBot.Izanagi"),
            Map.entry("MixedBot", "ai.JZ.MixedBot"),
            Map.entry("Tiamat", "ai.competition.tiamat.Tiamat"),
            Map.entry("GRojoA3N", "ai.competition.GRojoA3N.GuidedRojoA3N"),
            Map.entry("Passive", "ai.PassiveAI")));

    static final List<String> COMPETITION = List.of(
            "8x8/basesWorkers8x8A.xml", "8x8/FourBasesWorkers8x8.xml", "NoWhereToRun9x8.xml",
            "16x16/basesWorkers16x16A.xml", "16x16/TwoBasesBarracks16x16.xml",
            "DoubleGame24x24.xml", "BWDistantResources32x32.xml", "BroodWar/(4)BloodBath.scmB.xml");

    static final String USAGE = """
            usage: referee (--port PORT | --bot NAME) [options]
              --port PORT      judge the bot listening on 127.0.0.1:PORT (one connection per game)
              --bot NAME       judge a built-in bot instead
              --opponents A,B  default Coac,Mayari
              --maps LIST      `competition` (default), or a comma list of paths in the maps folder
              --games N        games per map and opponent, sides alternating (default 2)
              --side 0|1       the judged bot's side in the first of them (default 0)
              --cycles N       cycle limit (default by map size)
              --fog            partial observability
              --rules 1|2|3    the engine's rule version (default 2)
              --conflicts 1|2|3  of two orders for one cell, cancel both (default), one at random, or each in turn
              --where          alone: print the engine folder
            exit status: 0 if all games were played, whoever won; 2 for bad arguments or no listener
            names:\s""" + String.join(" ", BOTS.keySet());

    /** The judged bot is the socket bot on `port` when `bot` is null. A limit of 0 means by size. */
    record Settings(String bot, int port, List<String> opponents, List<String> maps,
                    int games, int side, int limit, boolean fog, int rules, int conflicts) {}

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        System.setOut(System.err); // The engine and some bots chatter; stdout is for results.
        if (List.of(args).contains("--help")) {
            out.println(USAGE);
            return;
        }
        Settings settings = parse(args);
        List<JsonObject> games = new ArrayList<>();
        for (String map : settings.maps)
            for (String opponent : settings.opponents)
                for (int i = 0; i < settings.games; i++) {
                    JsonObject line = new Game(settings, map, opponent, (settings.side + i) % 2).play();
                    out.println(line);
                    games.add(line);
                }
        out.println(summary(games));
        System.exit(0); // Do not wait for threads that a bot left behind.
    }

    static class Game {
        final Settings settings;
        final String map, opponentName;
        final int side;
        final UnitTypeTable rules;
        final GameState state;
        final Map<String, Integer> dropped = new LinkedHashMap<>();
        final DoubleSummaryStatistics replies = new DoubleSummaryStatistics();
        int lateReplies;
        long askedAt, answeredAt;
        /** The bot whose code is running, and so is blamed for an exception; null for the engine. */
        volatile String running;

        Game(Settings settings, String map, String opponentName, int side) throws Exception {
            this.settings = settings;
            this.map = map;
            this.opponentName = opponentName;
            this.side = side;
            rules = new UnitTypeTable(settings.rules, settings.conflicts);
            Unit.next_ID = 0; // A global counter: without this, earlier games change unit ids.
            state = new GameState(load(map, rules), rules);
            for (String kind : List.of("unit", "busy", "overspend", "cell")) dropped.put(kind, 0);
        }

        JsonObject play() throws Exception {
            int limit = settings.limit > 0 ? settings.limit : cycleLimit(state.getPhysicalGameState());
            AI bot = null;
            String crashed = null, error = null;
            int winner = -1;
            try (Socket socket = settings.bot == null ? connect() : null) {
                try {
                    running = "bot";
                    bot = socket == null ? builtIn(settings.bot, rules) : handshake(socket);
                    bot.preGameAnalysis(state, PRE_GAME_MS);
                    run(bot, limit);
                    winner = state.winner();
                } catch (Throwable e) {
                    crashed = running == null ? "engine" : running;
                    error = crashed + ": " + e;
                    if (crashed.equals("bot")) winner = 1 - side; // Any other crash is a draw.
                }
                try {
                    if (bot != null && !"bot".equals(crashed)) bot.gameOver(winner);
                } catch (IOException e) {
                    System.err.println("referee: gameOver was not acknowledged: " + e);
                }
            }
            JsonObject kinds = new JsonObject();
            dropped.forEach(kinds::add);
            return new JsonObject().add("map", map).add("opponent", opponentName).add("side", side)
                    .add("fog", settings.fog)
                    .add("result", winner < 0 ? "draw" : winner == side ? "win" : "loss")
                    .add("cycles", state.getTime()).add("limit", limit)
                    .add("illegal", dropped.values().stream().mapToInt(n -> n).sum())
                    .add("illegal_kinds", kinds)
                    .add("mean_ms", round(replies.getAverage()))
                    .add("max_ms", round(Math.max(0, replies.getMax()))).add("late", lateReplies)
                    .add("bot_crashed", "bot".equals(crashed))
                    .add("opponent_crashed", "opponent".equals(crashed)).add("error", error);
        }

        /** Plays on a thread of its own, because a built-in bot can loop for ever. */
        void run(AI bot, int limit) throws Throwable {
            FutureTask<Void> task = new FutureTask<>(() -> {
                running = "opponent";
                AI opponent = builtIn(opponentName, rules);
                opponent.preGameAnalysis(state, PRE_GAME_MS);
                while (!state.gameover() && state.getTime() < limit) tick(bot, opponent);
                return null;
            });
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            for (int before = state.getTime(); ; before = state.getTime()) {
                try {
                    task.get(STUCK_MS, TimeUnit.MILLISECONDS);
                    return;
                } catch (ExecutionException e) {
                    throw e.getCause();
                } catch (TimeoutException e) {
                    if (state.getTime() == before) break;
                }
            }
            try {
                Thread.class.getMethod("stop").invoke(thread);
            } catch (ReflectiveOperationException e) { // Java 20 withdrew Thread.stop.
                System.err.println("referee: a stuck bot keeps a core busy until this run ends");
            }
            throw new TimeoutException("stuck in one tick");
        }

        /** Both bots decide on the same state; then player 0's orders are issued first. */
        void tick(AI bot, AI opponent) throws Exception {
            PlayerAction[] orders = new PlayerAction[2];
            running = "bot";
            GameState seen = view(side);
            askedAt = System.nanoTime();
            orders[side] = bot.getAction(side, seen);
            if (settings.bot != null) answeredAt = System.nanoTime();
            double ms = Math.max(0, answeredAt - askedAt) / 1e6;
            replies.accept(ms);
            if (ms > TICK_MS) lateReplies++;
            if (settings.bot == null) orders[side] = legalPart(orders[side]);
            running = "opponent";
            orders[1 - side] = opponent.getAction(1 - side, view(1 - side));
            for (int player = 0; player < 2; player++) {
                running = player == side ? "bot" : "opponent";
                state.issueSafe(orders[player]);
            }
            running = null;
            state.cycle();
        }

        GameState view(int player) {
            return settings.fog ? new PartiallyObservableGameState(state, player) : state;
        }

        /** Drops and counts the orders that break the rules, judging them in the order sent. */
        PlayerAction legalPart(PlayerAction orders) {
            PhysicalGameState board = state.getPhysicalGameState();
            ResourceUsage taken = state.getResourceUsage(); // Held by running orders.
            int stock = state.getPlayer(side).getResources();
            PlayerAction legal = new PlayerAction();
            for (var order : orders.getActions()) {
                Unit unit = order.m_a;
                UnitAction action = order.m_b;
                String fault = null;
                if (unit == null || unit.getPlayer() != side) fault = "unit";
                else if (state.getUnitAction(unit) != null || legal.getAction(unit) != null) fault = "busy";
                else if (action.getType() == UnitAction.TYPE_PRODUCE) {
                    UnitType product = action.getUnitType();
                    if (!unit.getType().produces.contains(product)) fault = "unit";
                    else if (taken.getResourcesUsed(side) + product.cost > stock) fault = "overspend";
                }
                if (fault == null && !unit.canExecuteAction(action, state)) fault = "unit";
                if (fault == null && !Collections.disjoint(taken.getPositionsUsed(),
                        action.resourceUsage(unit, board).getPositionsUsed())) fault = "cell";
                if (fault != null) {
                    dropped.merge(fault, 1, Integer::sum);
                    continue;
                }
                taken.merge(action.resourceUsage(unit, board));
                legal.addUnitAction(unit, action);
            }
            return legal;
        }

        /** Retries for a while, since the bot may still be starting. */
        Socket connect() throws Exception {
            for (long end = System.currentTimeMillis() + SILENCE_MS; ; Thread.sleep(100)) {
                try {
                    return new BotSocket();
                } catch (ConnectException e) {
                    if (System.currentTimeMillis() > end) fail("nothing listens on 127.0.0.1:" + settings.port);
                }
            }
        }

        /** The engine's own client speaks the protocol, but would wait for a greeting for ever. */
        AI handshake(Socket socket) throws Exception {
            long end = System.currentTimeMillis() + SILENCE_MS;
            while (socket.getInputStream().available() == 0) {
                if (System.currentTimeMillis() > end) throw new IOException("no greeting line");
                Thread.sleep(1);
            }
            return SocketAI.createFromExistingSocket(TICK_MS, -1, rules, SocketAI.LANGUAGE_JSON, socket);
        }

        /** Times a reply from last write to last read, so the engine's JSON work is not charged. */
        class BotSocket extends Socket {
            BotSocket() throws IOException {
                super("127.0.0.1", settings.port);
                setTcpNoDelay(true);
                setSoTimeout(SILENCE_MS);
            }

            @Override public OutputStream getOutputStream() throws IOException {
                return new FilterOutputStream(super.getOutputStream()) {
                    @Override public void write(byte[] bytes, int from, int count) throws IOException {
                        askedAt = System.nanoTime();
                        out.write(bytes, from, count);
                    }
                };
            }

            @Override public InputStream getInputStream() throws IOException {
                return new FilterInputStream(super.getInputStream()) {
                    @Override public int read(byte[] bytes, int from, int count) throws IOException {
                        int got = in.read(bytes, from, count);
                        answeredAt = System.nanoTime();
                        if (got < 0) throw new EOFException("connection closed");
                        return got;
                    }
                };
            }
        }
    }

    static PhysicalGameState load(String map, UnitTypeTable rules) throws Exception {
        Path file = Path.of(System.getProperty("maps")).resolve(map);
        if (!Files.isRegularFile(file)) throw new FileNotFoundException(file.toString());
        return PhysicalGameState.load(file.toUri().toString(), rules);
    }

    static AI builtIn(String name, UnitTypeTable rules) throws Exception {
        AI bot = (AI) Class.forName(BOTS.get(name)).getConstructor(UnitTypeTable.class).newInstance(rules);
        bot.reset();
        return bot;
    }

    static int cycleLimit(PhysicalGameState board) {
        int size = Math.max(board.getWidth(), board.getHeight());
        return size <= 8 ? 3000 : size <= 16 ? 4000 : size <= 24 ? 5000
                : size <= 32 ? 6000 : size <= 64 ? 8000 : 12000;
    }

    static JsonObject summary(List<JsonObject> games) {
        Map<String, Integer> totals = new LinkedHashMap<>();
        for (String key : List.of("win", "draw", "loss", "illegal", "late", "bot_crashed", "opponent_crashed"))
            totals.put(key, 0);
        double maxMs = 0;
        for (JsonObject game : games) {
            totals.merge(game.get("result").asString(), 1, Integer::sum);
            for (String key : List.of("illegal", "late")) totals.merge(key, game.get(key).asInt(), Integer::sum);
            for (String key : List.of("bot_crashed", "opponent_crashed"))
                if (game.get(key).asBoolean()) totals.merge(key, 1, Integer::sum);
            maxMs = Math.max(maxMs, game.get("max_ms").asDouble());
        }
        JsonObject line = new JsonObject().add("summary", true).add("games", games.size());
        totals.forEach(line::add);
        return line.add("max_ms", maxMs);
    }

    static Settings parse(String[] args) {
        Map<String, String> given = new HashMap<>();
        Set<String> valued = Set.of(
                "--port", "--bot", "--opponents", "--maps", "--games", "--side", "--cycles", "--rules", "--conflicts");
        for (int i = 0; i < args.length; i++) {
            if (args[i].equals("--fog")) given.put(args[i], "");
            else if (valued.contains(args[i]) && i + 1 < args.length) given.put(args[i], args[++i]);
            else fail("unknown or incomplete option " + args[i] + "\n" + USAGE);
        }
        String bot = given.get("--bot");
        if ((bot != null) == given.containsKey("--port")) fail("give either --port or --bot\n" + USAGE);
        List<String> opponents = List.of(given.getOrDefault("--opponents", "Coac,Mayari").split(",", -1));
        List<String> names = new ArrayList<>(opponents);
        if (bot != null) names.add(bot);
        for (String name : names)
            if (!BOTS.containsKey(name)) fail("unknown bot '" + name + "'; known: " + BOTS.keySet());
        List<String> maps = new ArrayList<>();
        for (String map : given.getOrDefault("--maps", "competition").split(",", -1)) {
            if (map.equals("competition")) maps.addAll(COMPETITION);
            else maps.add(map.endsWith(".xml") ? map : map + ".xml");
        }
        int version = number(given, "--rules", UnitTypeTable.VERSION_ORIGINAL_FINETUNED, 1, 3);
        for (String map : maps) {
            try {
                load(map, new UnitTypeTable(version));
            } catch (Exception e) {
                fail("cannot load map " + map + ": " + e);
            }
        }
        return new Settings(bot, number(given, "--port", 0, 1, 65535), opponents, maps,
                number(given, "--games", 2, 1, 1_000_000), number(given, "--side", 0, 0, 1),
                number(given, "--cycles", 0, 1, 1_000_000), given.containsKey("--fog"), version,
                number(given, "--conflicts", UnitTypeTable.MOVE_CONFLICT_RESOLUTION_CANCEL_BOTH, 1, 3));
    }

    static int number(Map<String, String> given, String option, int absent, int min, int max) {
        String text = given.get(option);
        if (text == null) return absent;
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < min || value > max) fail(option + " takes a number from " + min + " to " + max);
        return value;
    }

    static double round(double ms) {
        return Math.round(ms * 100) / 100.0;
    }

    static void fail(String message) {
        System.err.println("referee: " + message);
        System.exit(2);
    }
}
