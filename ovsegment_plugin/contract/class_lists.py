"""Ready-made class lists. The last three are those of the open-vocabulary paper's data sets."""

CLASS_LISTS = {
    "Park": "road, path, grass, tree, building, car",
    "Town": "road, grass, tree, roof, facade, car, fence, pole",
    "Roofs and solar panels": "roof, solar panel, tree",
    "Ground, vegetation, building": "road=2, grass=2, bare soil=2, tree=5, building=6",
    "Paper: STPLS3D": (
        "vehicle, pole, tree, building, impervious surface: road, fence, "
        "grass/dirt: grass | dirt = 3"
    ),
    "Paper: Hessigheim 3D": (
        "low vegetation, impervious surface: road, vehicle, soil/gravel: soil | gravel = 2, "
        "building, tree: tree | shrub"
    ),
    "Paper: Graz": "facade, roof, tree, grass, vehicle, impervious surface: street | pavement",
}
