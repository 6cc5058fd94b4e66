; An economy with time. Workers and barracks are counted: a step borrows one and gives it back when it ends.
(define (domain rts-time)
  (:requirements :durative-actions :fluents)
  (:functions (minerals) (idle-workers) (idle-barracks) (marines))

  (:durative-action gather
    :parameters ()
    :duration (= ?duration 10)
    :condition (at start (>= (idle-workers) 1))
    :effect (and (at start (decrease (idle-workers) 1))
                 (at end (increase (idle-workers) 1))
                 (at end (increase (minerals) 50))))

  (:durative-action build-barracks
    :parameters ()
    :duration (= ?duration 80)
    :condition (and (at start (>= (idle-workers) 1)) (at start (>= (minerals) 150)))
    :effect (and (at start (decrease (idle-workers) 1))
                 (at start (decrease (minerals) 150))
                 (at end (increase (idle-workers) 1))
                 (at end (increase (idle-barracks) 1))))

  (:durative-action train-marine
    :parameters ()
    :duration (= ?duration 24)
    :condition (and (at start (>= (idle-barracks) 1)) (at start (>= (minerals) 50)))
    :effect (and (at start (decrease (idle-barracks) 1))
                 (at start (decrease (minerals) 50))
                 (at end (increase (idle-barracks) 1))
                 (at end (increase (marines) 1)))))
