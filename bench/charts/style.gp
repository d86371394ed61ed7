# What all charts share. They have no background, and every colour is of middle brightness, so that
# one file reads on a light page and on a dark one.
ink = '#7a828e'
faint = '#c87a828e'

label_of(layout) = layout eq 'archetype' ? 'kith, tables' : \
                   layout eq 'sparse' ? 'kith, sparse' : layout eq 'entt' ? 'EnTT' : layout
colour_of(layout) = layout eq 'archetype' ? 0x2f81f7 : layout eq 'sparse' ? 0x14a38b : \
                    layout eq 'flecs' ? 0xd9730d : layout eq 'entt' ? 0xb866d6 : 0x8b929c
title_of(workload) = workload eq 'get' ? 'get, random order' : \
                     workload eq 'destroy' ? 'destroy, random order' : \
                     workload eq 'add-remove' ? 'add + remove, random order' : \
                     workload eq 'add-remove-queued' ? 'add + remove, in a query loop' : \
                     workload eq 'iterate-large' ? 'iterate two components' : workload

# The rows of kith-bench's CSV for one workload and layout. Where that is n/a they have no figure,
# and NONE stands in, because gnuplot warns of a plot with no points.
rows(workload, layout) = sprintf("< grep '^%s,[0-9]*,%s,' '%s'", workload, layout, data)
entities(_) = column(2)
NONE = 1e-9
best(_) = valid(5) ? column(5) : NONE

set datafile separator ','
set border 3 linecolor rgb ink
set tics nomirror out scale 0.5 textcolor rgb ink
set title textcolor rgb ink
set xlabel textcolor rgb ink
set ylabel textcolor rgb ink
set key textcolor rgb ink reverse Left samplen 2
