# The time of a frame at rising churn, with the changing component in each storage.
set terminal svg size 700, 400 dynamic noenhanced font 'Helvetica,13'

set title 'A component that half of 100,000 entities have, and one system reads'
set logscale xy
set xtics (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100) format '%g%%'
set xrange [0.08:125]
set grid ytics linetype 1 linecolor rgb faint
set xlabel 'entities that gain or lose it in each frame'
set ylabel 'microseconds for each frame'
set key top left

storages = 'archetype sparse'
plot for [i = 1:2] data \
    using 'share_percent':(column(word(storages, i) . '_us')) \
    with linespoints linewidth 2 pointtype 3 + 2 * i pointsize 0.6 \
    linecolor rgb colour_of(word(storages, i)) title label_of(word(storages, i))
