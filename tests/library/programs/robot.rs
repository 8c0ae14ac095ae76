//! A round robot reads occupancy values, keeps its radius from walls, and drives by waypoints.

use gridwave::{Corners, Grid, Neighbourhood, Router, format::read_table};

/// Percentages, with -1 for unknown. The wall has a narrow gap and a wide one.
const SCAN: &str = "\
0 0 0 0 100 0 0 0 0
0 0 0 0   5 0 0 0 0
0 0 0 0  -1 0 0 0 0
0 0 0 0  90 0 0 0 0
0 0 0 0  10 0 0 0 0
0 0 0 0   0 0 0 0 0
0 0 0 0   0 0 0 0 0";

#[test]
fn a_robot_takes_the_gap_that_it_fits() {
    let scan: Grid<i8> = read_table(SCAN).unwrap();
    let clearance = scan.clearance_squared(|_, value| (0..50).contains(value));
    let drive = |radius: u32| {
        let fits = |_, &room: &u32| room > radius * radius;
        let route = Router::over(&clearance, |pos, room| fits(pos, room).then_some(1))
            .neighbourhood(Neighbourhood::eight(Corners::BothSidesFree))
            .weights(10, 14)
            .start((1, 1))
            .route_to((1, 7))
            .unwrap()?;
        let waypoints = clearance.waypoints(route.cells(), fits);
        assert!(waypoints.len() < route.cells().len());
        assert!(waypoints.windows(2).all(|leg| clearance.line_of_sight(leg[0], leg[1], fits)));
        waypoints.iter().map(|pos| pos.row).max()
    };
    assert_eq!([0, 1, 2].map(drive), [Some(1), Some(5), None]);
}
