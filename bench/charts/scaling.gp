# The cost of an operation as the world grows: a panel for each workload, a line for each layout.
set terminal svg size 900, 360 dynamic noenhanced font 'Helvetica,13'
set multiplot layout 1, 3 margins 0.09, 0.98, 0.24, 0.9 spacing 0.07

set logscale xy
set xtics ('1k' 1e3, '10k' 1e4, '100k' 1e5, '1M' 1e6)
set xrange [800:1.25e6]
set yrange [0.2:5000]
set ytics (0.3, 1, 3, 10, 30, 100, 300, 1000, 3000)
set grid ytics linetype 1 linecolor rgb faint
set xlabel 'entities'
set ylabel 'nanoseconds for each entity' offset 1.5, 0

# gnuplot would fold a key to the width of one panel, so the names are labels in their colours.
unset key
count = words(layouts)
set for [i = 1:count] label i label_of(word(layouts, i)) center \
    at screen 0.53 + 0.13 * (i - (count + 1) / 2.0), 0.04 textcolor rgb colour_of(word(layouts, i))

do for [workload in workloads] {
    set title title_of(workload) offset 0, -0.6
    plot for [i = 1:count] rows(workload, word(layouts, i)) using (entities(0)):(best(0)) \
        with linespoints linewidth 2 pointtype 7 pointsize 0.6 \
        linecolor rgb colour_of(word(layouts, i))
    unset label
    unset ylabel
}
unset multiplot
