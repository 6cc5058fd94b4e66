// Runs inside the engine's simulation, and only reads. Tells of the tiles that one player has newly explored, and of
// the territory that it has seen change hands. `land.rs` is its other half.

fieldcraft.Surveyor = class {
  constructor(player) {
    this.player = player;
    this.range = fieldcraft.system(IID_RangeManager);
    this.terrain = fieldcraft.system(IID_Terrain);
    this.water = fieldcraft.system(IID_WaterManager);
    this.territory = fieldcraft.system(IID_TerritoryManager);
    this.size = this.terrain.GetTilesPerSide();
    this.circular = this.range.GetLosCircular();
    // By corner of a tile: 1 while it is next to explored ground, and 2 once it is explored.
    this.corners = new Uint8Array((this.size + 1) ** 2);
    this.frontier = [];
    // Territory is held in plots of two tiles by two. For each explored one, the holder that the player was told of.
    this.told = new Map();
    // Plots whose holder is another, and that holder.
    this.untold = new Map();
  }

  // Nothing can enter the outer three tiles.
  cornerInside(i, j) {
    const half = this.size / 2, [dx, dz] = [i - half, j - half];
    return (this.circular ? Math.hypot(dx, dz) : Math.max(Math.abs(dx), Math.abs(dz))) < half - 3;
  }

  cornersOf(i, j) {
    return [[i, j], [i + 1, j], [i, j + 1], [i + 1, j + 1]];
  }

  tileInside(i, j) {
    return this.cornersOf(i, j).every(corner => this.cornerInside(...corner));
  }

  // 0 for dry land, 1 for a cliff or the map's rim, 2 for water that can be waded, and 3 for deeper water.
  classify(i, j) {
    if (!this.tileInside(i, j))
      return 1;
    const heights = this.cornersOf(i, j).map(([x, z]) => this.terrain.GetGroundLevel(x * 4, z * 4));
    const [low, high] = [Math.min(...heights), Math.max(...heights)], level = this.water.GetWaterLevel(i * 4, j * 4);
    if (level - (low + high) / 2 > 2)
      return 3;
    return high - low > 4 ? 1 : low < level ? 2 : 0;
  }

  // Every tile, whatever the fog, as `look` lists them.
  wholeMap() {
    const tiles = [];
    for (let j = 0; j < this.size; ++j)
      for (let i = 0; i < this.size; ++i)
        tiles.push([i, j, this.classify(i, j)]);
    return { tiles };
  }

  firstLook() {
    const rim = [];
    for (let j = 0; j < this.size; ++j)
      for (let i = 0; i < this.size; ++i) {
        if (!this.tileInside(i, j))
          rim.push([i, j, 1]);
        if (this.visibility(i, j) != "hidden")
          this.approach(i, j);
      }
    const news = this.look(false, true);
    return { tiles: rim.concat(news.tiles), plots: news.plots };
  }

  look(bordersMoved, throughFog = false) {
    const news = { tiles: [], plots: [] }, side = this.size + 1, waiting = [];
    if (bordersMoved)
      this.told.forEach((_, plot) => this.compare(plot));
    // The frontier grows during the loop, so newly explored ground is followed to its end.
    for (const corner of this.frontier) {
      const i = corner % side, j = (corner - i) / side;
      if (this.visibility(i, j) === "hidden")
        waiting.push(corner);
      else
        this.explore(i, j, news);
    }
    this.frontier = waiting;
    for (const [plot, holder] of this.untold) {
      const i = plot % side, j = (plot - i) / side;
      if (throughFog || this.visibility(i, j) === "visible") {
        this.untold.delete(plot);
        this.told.set(plot, holder);
        news.plots.push([i - 1, j - 1, holder]);
      }
    }
    return news;
  }

  visibility(i, j) {
    return this.range.GetLosVisibilityPosition(i * 4, j * 4, this.player);
  }

  approach(i, j) {
    const corner = j * (this.size + 1) + i;
    if (!this.corners[corner] && this.cornerInside(i, j)) {
      this.corners[corner] = 1;
      this.frontier.push(corner);
    }
  }

  explore(i, j, news) {
    const side = this.size + 1, corners = this.corners;
    corners[j * side + i] = 2;
    for (let z = j - 1; z <= j + 1; ++z)
      for (let x = i - 1; x <= i + 1; ++x) {
        this.approach(x, z);
        const low = z * side + x;
        if (x <= i && z <= j && corners[low] + corners[low + 1] + corners[low + side] + corners[low + side + 1] == 8)
          news.tiles.push([x, z, this.classify(x, z)]);
      }
    // A plot is named by the corner at its centre.
    if (i % 2 && j % 2) {
      this.told.set(j * side + i, 0);
      this.compare(j * side + i);
    }
  }

  compare(plot) {
    const i = plot % (this.size + 1), x = i * 4, z = (plot - i) / (this.size + 1) * 4;
    let holder = this.territory.GetOwner(x, z);
    // Own ground that is cut off from a centre takes only the buildings that nobody's ground does.
    if (holder == this.player && this.territory.IsTerritoryBlinking(x, z))
      holder = 0;
    if (holder == this.told.get(plot))
      this.untold.delete(plot);
    else
      this.untold.set(plot, holder);
  }
};
