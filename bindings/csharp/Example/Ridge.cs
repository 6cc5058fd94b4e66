using Fieldcraft;

namespace Example
{
    /// <summary>The rules and the map of Ridge, a small RTS. A tick is a tenth of a second.</summary>
    internal static class Ridge
    {
        public const int Hall = 0, Worker = 1, Barracks = 2, Spearman = 3, Archer = 4, Mine = 5;
        public const int Width = 64, Height = 40;

        public static readonly Rules Rules = new()
        {
            Resources = { "gold" },
            TicksPerSecond = 10,
            Aim = Aim.DestroyBuildings,
            FriendsPass = true,
            Kinds =
            {
                new Kind { Name = "hall", HitPoints = 600, Footprint = Footprint.Rectangle(3, 3), Depot = true },
                Person("worker", hitPoints: 25, speed: 0.3, cost: 50, time: 80, Hall, null),
                new Kind { Name = "barracks", HitPoints = 300, Footprint = Footprint.Rectangle(3, 3), Cost = { 120 }, BuildTime = 200, MadeBy = { Worker } },
                Person("spearman", hitPoints: 80, speed: 0.32, cost: 60, time: 90, Barracks, new Weapon { Damage = { 9 }, Cooldown = 10, Range = 0.6 }),
                Person("archer", hitPoints: 40, speed: 0.3, cost: 70, time: 100, Barracks, new Weapon { Damage = { 7 }, Cooldown = 12, Range = 6 }),
                new Kind { Name = "mine", HitPoints = 1, Footprint = Footprint.Rectangle(2, 2), Deposit = new Deposit { Slots = 6 } },
            },
        };

        private static Kind Person(string name, int hitPoints, double speed, int cost, int time, int maker, Weapon? weapon) => new()
        {
            Name = name,
            HitPoints = hitPoints,
            Footprint = Footprint.Circle(0.4),
            Sight = 9,
            Reach = 0.5,
            Speed = speed,
            Cost = { cost },
            BuildTime = time,
            MadeBy = { maker },
            Weapon = weapon,
            Gathering = weapon == null ? new Gathering { Load = 10, LoadTime = 30 } : null,
        };

        public static double RadiusOf(int kind) => kind switch { Hall or Barracks => 1.5, Mine => 1, _ => 0.4 };

        /// <summary>A ridge down the middle, with two passes.</summary>
        public static byte[] Ground()
        {
            var ground = new byte[Width * Height];
            for (int at = 0; at < ground.Length; at++)
                ground[at] = at % Width is < 29 or > 34 || at / Width is (>= 6 and <= 11) or (>= 28 and <= 33) ? (byte)1 : (byte)0;
            return ground;
        }
    }
}
