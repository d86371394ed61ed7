# The layouts side by side: a panel of bars for each workload, each on its own scale.
set terminal svg size 900, 520 dynamic noenhanced font 'Helvetica,13'
set multiplot layout 2, 3 margins 0.11, 0.98, 0.07, 0.92 spacing 0.12, 0.11

count = words(layouts)
rounded(ns) = ns == NONE ? 'n/a' : sprintf(ns < 10 ? '%.2f' : ns < 100 ? '%.1f' : '%.0f', ns)

unset key
unset xtics
set border 2
set style fill solid noborder
set yrange [count + 0.6:0.4]
set ytics () scale 0
set for [i = 1:count] ytics add (label_of(word(layouts, i)) i)
set label 1 'Nanoseconds for each entity; shorter is better. 100,000 entities, and 1,000,000 to iterate.' \
    at screen 0.5, 0.025 center textcolor rgb ink

do for [workload in workloads] {
    stats [*:*][*:*] rows(workload, '[a-z-]*') using (best(0)) nooutput
    set xrange [0:1.25 * STATS_max]
    set title title_of(workload) offset 0, -0.6
    plot for [i = 1:count] rows(workload, word(layouts, i)) \
             using (0):(i):(0):(best(0)):(i - 0.36):(i + 0.36) \
             with boxxyerror linecolor rgb colour_of(word(layouts, i)), \
         for [i = 1:count] rows(workload, word(layouts, i)) \
             using (best(0)):(i):(rounded(best(0))) \
             with labels left offset 0.4, 0 textcolor rgb ink
    unset label 1
}
unset multiplot
