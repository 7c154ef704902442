//! Draws the race as an SVG bar chart.

/// The name and colour of each bar of a group.
const SERIES: [(&str, &str); 4] = [
    ("C++ cin", "#c3c8cf"),
    ("hand-tuned C++", "#7d8590"),
    ("casemill, 1 thread", "#2f81d6"),
    ("casemill, 2 threads", "#14467d"),
];

const LEFT: f64 = 110.0;
const PLOT_WIDTH: f64 = 590.0;
const TOP: usize = 62;
const BAR: usize = 12;
const GROUP: usize = SERIES.len() * BAR + 12;

/// Each group is a workload's name and the speeds of [`SERIES`] in MB/s.
pub fn draw(groups: &[(&str, [f64; 4])]) -> String {
    let height = TOP + groups.len() * GROUP;
    let fastest = groups.iter().flat_map(|group| group.1).fold(0.0, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='750' height='{height}' \
         font-family='sans-serif' font-size='13' fill='#1f2328'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='{LEFT}' y='22' font-weight='bold'>Input solved, in MB a second (more is better)</text>\n"
    );
    for (column, (name, colour)) in SERIES.iter().enumerate() {
        let x = LEFT + [0.0, 95.0, 245.0, 410.0][column];
        svg += &format!("<rect x='{x}' y='36' width='12' height='12' fill='{colour}'/>\n");
        svg += &format!("<text x='{}' y='47'>{name}</text>\n", x + 17.0);
    }
    for (row, (name, speeds)) in groups.iter().enumerate() {
        let top = TOP + row * GROUP;
        svg +=
            &format!("<text x='{}' y='{}' text-anchor='end'>{name}</text>\n", LEFT - 8.0, top + 28);
        for (bar, (speed, (_, colour))) in speeds.iter().zip(SERIES).enumerate() {
            let (y, width) = (top + bar * BAR, speed / fastest * PLOT_WIDTH);
            svg += &format!(
                "<rect x='{LEFT}' y='{y}' width='{width:.1}' height='{}' fill='{colour}'/>\n",
                BAR - 1
            );
            svg += &format!(
                "<text x='{:.1}' y='{}' font-size='10'>{speed:.0}</text>\n",
                LEFT + width + 4.0,
                y + 9
            );
        }
    }
    svg + "</svg>\n"
}
