; Three phases, each with its own frequently used names: a sieve, a sort, and the queens puzzle.

(define (show label value)
  (display (string-append label ": " (->string value)))
  (newline))

(define (fold f result items)
  (if (null? items)
      result
      (fold f (f result (car items)) (cdr items))))

(define (reverse items)
  (fold (lambda (result item) (cons item result)) '() items))

(define (append front back)
  (fold (lambda (result item) (cons item result)) back (reverse front)))

(define (map f items)
  (reverse (fold (lambda (result item) (cons (f item) result)) '() items)))

(define (filter keep? items)
  (reverse (fold (lambda (result item) (if (keep? item) (cons item result) result)) '() items)))

(define (range from to)
  (if (> from to) '() (cons from (range (+ from 1) to))))

(define (sieve numbers)
  (if (null? numbers)
      '()
      (let ((prime (car numbers)))
        (cons prime (sieve (filter (lambda (n) (> (remainder n prime) 0)) (cdr numbers)))))))

(show "primes below 500" (length (sieve (range 2 499))))

; The seed persists in the closure's scope after make-random has returned.
(define (make-random seed)
  (lambda (limit)
    (set! seed (remainder (* seed 48271) 2147483647))
    (remainder seed limit)))

(define (sort items)
  (if (null? items)
      '()
      (let ((pivot (car items)) (others (cdr items)))
        (append (sort (filter (lambda (n) (< n pivot)) others))
                (cons pivot (sort (filter (lambda (n) (not (< n pivot))) others)))))))

(define random (make-random 1990))
(show "least of 300 draws" (car (sort (map (lambda (i) (random 100000)) (range 1 300)))))

(define (queens size)
  (define columns (range 1 size))
  (define (safe? column placed distance)
    (if (null? placed)
        #t
        (let ((gap (- column (car placed))))
          (if (= (* gap (- gap distance) (+ gap distance)) 0)
              #f
              (safe? column (cdr placed) (+ distance 1))))))
  (define (solutions placed)
    (if (= (length placed) size)
        1
        (fold (lambda (total column)
                (if (safe? column placed 1) (+ total (solutions (cons column placed))) total))
              0
              columns)))
  (solutions '()))

(show "ways to place 6 queens" (queens 6))
