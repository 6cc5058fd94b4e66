// Recast and Detour behind a line protocol, for the route benchmark and the tests of navigation meshes.
//
// In:  `solo` or `tiled`, the width, the height and the cells to erode; each cell's height in tenths of a cell, or -1
//      for a wall; then commands. Cell (x, y) covers x to x + 1 and z = y to y + 1, and y is up.
// Out: for `route X Z X Z`, the CPU seconds of findPath and findStraightPath, and the length or -1.
//      For `block X Z W H` and `unblock`, which need `tiled`, the CPU seconds to bring the mesh up to date, and 0.
//      For `mesh`, the detail mesh as OBJ.

#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourTileCache.h>
#include <DetourTileCacheBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

namespace {

// The settings of Recast's own demo, at one voxel a cell.
constexpr float CELL_HEIGHT = 0.1F, MAX_ERROR = 1.3F, DETAIL_SPACING = 6, DETAIL_ERROR = 0.1F;
constexpr int MAX_EDGE = 40, MERGE_AREA = 400, TILE = 48, CLIMB = 9, HEADROOM = 20;
constexpr int MOST_NODES = 65535, LONGEST_PATH = 16384;

struct Ground {
  int width = 0, height = 0, erosion = 0;
  std::vector<int> heights;
};

rcContext context(false);

void require(bool succeeded, const char* what) {
  if (!succeeded) {
    std::fprintf(stderr, "%s failed\n", what);
    std::exit(1);
  }
}

double seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

rcCompactHeightfield* voxels(const Ground& ground, int left, int top, int width, int height) {
  const float low[] = {static_cast<float>(left), 0, static_cast<float>(top)};
  const float high[] = {static_cast<float>(left + width), 100, static_cast<float>(top + height)};
  rcHeightfield* field = rcAllocHeightfield();
  require(rcCreateHeightfield(&context, *field, width, height, low, high, 1, CELL_HEIGHT), "heightfield");
  for (int y = std::max(top, 0); y < std::min(top + height, ground.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + width, ground.width); ++x) {
      if (const int level = ground.heights[y * ground.width + x]; level >= 0) {
        rcAddSpan(&context, *field, x - left, y - top, 0, level + 1, RC_WALKABLE_AREA, 1);
      }
    }
  }
  rcCompactHeightfield* compact = rcAllocCompactHeightfield();
  require(rcBuildCompactHeightfield(&context, HEADROOM, CLIMB, *field, *compact), "compacting");
  require(ground.erosion == 0 || rcErodeWalkableArea(&context, ground.erosion, *compact), "erosion");
  rcFreeHeightField(field);
  return compact;
}

void build_solo(const Ground& ground, dtNavMesh& mesh) {
  rcCompactHeightfield* compact = voxels(ground, 0, 0, ground.width, ground.height);
  rcContourSet* contours = rcAllocContourSet();
  rcPolyMesh* polygons = rcAllocPolyMesh();
  rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
  require(rcBuildDistanceField(&context, *compact) && rcBuildRegions(&context, *compact, 0, 0, MERGE_AREA), "regions");
  require(rcBuildContours(&context, *compact, MAX_ERROR, MAX_EDGE, *contours), "contours");
  require(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons), "polygons");
  std::fill_n(polygons->flags, polygons->npolys, 1);

  dtNavMeshCreateParams params{};
  params.verts = polygons->verts, params.vertCount = polygons->nverts;
  params.polys = polygons->polys, params.polyCount = polygons->npolys, params.nvp = polygons->nvp;
  params.polyAreas = polygons->areas, params.polyFlags = polygons->flags;
  if (*std::max_element(ground.heights.begin(), ground.heights.end()) > 0) {
    require(rcBuildPolyMeshDetail(&context, *polygons, *compact, DETAIL_SPACING, DETAIL_ERROR, *detail), "detail");
    params.detailMeshes = detail->meshes;
    params.detailVerts = detail->verts, params.detailVertsCount = detail->nverts;
    params.detailTris = detail->tris, params.detailTriCount = detail->ntris;
  }
  params.walkableHeight = HEADROOM * CELL_HEIGHT, params.walkableClimb = CLIMB * CELL_HEIGHT;
  params.cs = 1, params.ch = CELL_HEIGHT, params.buildBvTree = true;
  rcVcopy(params.bmin, polygons->bmin), rcVcopy(params.bmax, polygons->bmax);
  unsigned char* data = nullptr;
  int size = 0;
  require(dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)), "mesh");
}

// Layers are kept as they are, which is the quickest.
struct Uncompressed : dtTileCacheCompressor {
  int maxCompressedSize(int size) override { return size; }
  dtStatus compress(const unsigned char* from, int size, unsigned char* to, int, int* written) override {
    std::memcpy(to, from, *written = size);
    return DT_SUCCESS;
  }
  dtStatus decompress(const unsigned char* from, int size, unsigned char* to, int room, int* written) override {
    return compress(from, size, to, room, written);
  }
} uncompressed;

struct AllWalkable : dtTileCacheMeshProcess {
  void process(dtNavMeshCreateParams* params, unsigned char*, unsigned short* flags) override {
    std::fill_n(flags, params->polyCount, 1);
  }
} all_walkable;

dtTileCacheAlloc allocator;

void add_layers(const Ground& ground, int column, int row, dtTileCache& cache) {
  const int border = ground.erosion + 3, side = TILE + 2 * border;
  rcCompactHeightfield* compact = voxels(ground, column * TILE - border, row * TILE - border, side, side);
  rcHeightfieldLayerSet* layers = rcAllocHeightfieldLayerSet();
  require(rcBuildHeightfieldLayers(&context, *compact, border, HEADROOM, *layers), "layers");
  for (int index = 0; index < layers->nlayers; ++index) {
    const rcHeightfieldLayer& layer = layers->layers[index];
    dtTileCacheLayerHeader header{};
    header.magic = DT_TILECACHE_MAGIC, header.version = DT_TILECACHE_VERSION;
    header.tx = column, header.ty = row, header.tlayer = index;
    dtVcopy(header.bmin, layer.bmin), dtVcopy(header.bmax, layer.bmax);
    header.width = layer.width, header.height = layer.height, header.hmin = layer.hmin, header.hmax = layer.hmax;
    header.minx = layer.minx, header.maxx = layer.maxx, header.miny = layer.miny, header.maxy = layer.maxy;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtStatusSucceed(dtBuildTileCacheLayer(&uncompressed, &header, layer.heights, layer.areas, layer.cons, &data, &size)) &&
                dtStatusSucceed(cache.addTile(data, size, DT_COMPRESSEDTILE_FREE_DATA, nullptr)),
            "tile");
  }
  rcFreeHeightfieldLayerSet(layers);
  rcFreeCompactHeightfield(compact);
}

void build_tiled(const Ground& ground, dtNavMesh& mesh, dtTileCache& cache) {
  const int columns = (ground.width + TILE - 1) / TILE, rows = (ground.height + TILE - 1) / TILE;
  dtTileCacheParams layers{};
  layers.cs = 1, layers.ch = CELL_HEIGHT, layers.width = layers.height = TILE;
  layers.walkableHeight = HEADROOM * CELL_HEIGHT, layers.walkableClimb = CLIMB * CELL_HEIGHT;
  layers.maxSimplificationError = MAX_ERROR, layers.maxTiles = 8 * columns * rows, layers.maxObstacles = 128;
  // A polygon's reference has 22 bits for its tile and itself.
  const int tiles = static_cast<int>(dtNextPow2(layers.maxTiles));
  const dtNavMeshParams params{{0, 0, 0}, TILE, TILE, tiles, (1 << 22) / tiles};
  require(dtStatusSucceed(cache.init(&layers, &allocator, &uncompressed, &all_walkable)) && dtStatusSucceed(mesh.init(&params)), "cache");
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      add_layers(ground, column, row, cache);
      require(dtStatusSucceed(cache.buildNavMeshTilesAt(column, row, &mesh)), "building a tile");
    }
  }
}

void route(const Ground& ground, const dtNavMeshQuery& query, const std::vector<float>& ends) {
  static std::vector<dtPolyRef> path(LONGEST_PATH);
  static std::vector<float> corners(3 * LONGEST_PATH);
  const dtQueryFilter filter;
  const float reach[] = {2, 2, 2};
  float at[2][3] = {};
  dtPolyRef polygons[2] = {};
  for (const int end : {0, 1}) {
    const float x = ends[2 * end], z = ends[2 * end + 1];
    const int level = ground.heights[static_cast<int>(z) * ground.width + static_cast<int>(x)];
    const float given[] = {x, CELL_HEIGHT * static_cast<float>(level + 1), z};
    query.findNearestPoly(given, reach, &filter, &polygons[end], at[end]);
  }
  int crossed = 0, count = 0;
  const double began = seconds();
  query.findPath(polygons[0], polygons[1], at[0], at[1], &filter, path.data(), &crossed, LONGEST_PATH);
  query.findStraightPath(at[0], at[1], path.data(), crossed, corners.data(), nullptr, nullptr, &count, LONGEST_PATH);
  const double taken = seconds() - began;
  double length = 0;
  for (int leg = 1; leg < count; ++leg) {
    length += dtVdist2D(&corners[3 * (leg - 1)], &corners[3 * leg]);
  }
  std::printf("%g %.9g\n", taken, crossed > 0 && path[crossed - 1] == polygons[1] ? length : -1);
}

void print(const dtNavMesh& mesh) {
  for (int index = 0; index < mesh.getMaxTiles(); ++index) {
    const dtMeshTile& tile = *mesh.getTile(index);
    for (int polygon = 0; tile.header != nullptr && polygon < tile.header->polyCount; ++polygon) {
      const dtPoly& outline = tile.polys[polygon];
      const dtPolyDetail& detail = tile.detailMeshes[polygon];
      for (unsigned triangle = detail.triBase; triangle < detail.triBase + detail.triCount; ++triangle) {
        for (const int corner : {0, 1, 2}) {
          const int vertex = tile.detailTris[4 * triangle + corner];
          const float* at = vertex < outline.vertCount ? &tile.verts[3 * outline.verts[vertex]]
                                                       : &tile.detailVerts[3 * (detail.vertBase + vertex - outline.vertCount)];
          std::printf("v %.9g %.9g %.9g\n", at[0], at[1], at[2]);
        }
        std::printf("f -3 -2 -1\n");
      }
    }
  }
}

std::vector<float> four_numbers() {
  std::vector<float> numbers(4);
  for (float& number : numbers) {
    std::cin >> number;
  }
  return numbers;
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  Ground ground;
  std::string word;
  std::cin >> word >> ground.width >> ground.height >> ground.erosion;
  ground.heights.resize(static_cast<size_t>(ground.width) * ground.height);
  for (int& level : ground.heights) {
    std::cin >> level;
  }
  dtNavMesh mesh;
  dtTileCache cache;
  word == "tiled" ? build_tiled(ground, mesh, cache) : build_solo(ground, mesh);
  dtNavMeshQuery query;
  require(dtStatusSucceed(query.init(&mesh, MOST_NODES)), "query");
  dtObstacleRef obstacle = 0;
  while (std::cin >> word) {
    if (word == "route") {
      route(ground, query, four_numbers());
    } else if (word == "mesh") {
      print(mesh);
    } else {
      const std::vector<float> box = word == "block" ? four_numbers() : std::vector<float>(4);
      // A box takes every voxel that it touches.
      const float low[] = {box[0] + 0.1F, -1, box[1] + 0.1F}, high[] = {box[0] + box[2] - 0.1F, 100, box[1] + box[3] - 0.1F};
      const double began = seconds();
      require(dtStatusSucceed(word == "block" ? cache.addBoxObstacle(low, high, &obstacle) : cache.removeObstacle(obstacle)), "obstacle");
      for (bool is_current = false; !is_current;) {
        require(dtStatusSucceed(cache.update(0, &mesh, &is_current)), "update");
      }
      std::printf("%g 0\n", seconds() - began);
    }
  }
}
