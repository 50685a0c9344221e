; What every compiled game needs. Each $$NAME is filled in by module.py, which also writes
; @apply, @resume, @rank_keys, @invariants, @narrow, @make_sets and @widths. A move takes $$STRIDE words of its buffer.

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare i1 @llvm.expect.i1(i1, i1)
declare i64 @llvm.smin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)

define internal i64 @get(ptr %array, i64 %index) alwaysinline {
  %at = getelementptr inbounds i64, ptr %array, i64 %index
  %value = load i64, ptr %at
  ret i64 %value
}

define internal void @set(ptr %array, i64 %index, i64 %value) alwaysinline {
  %at = getelementptr inbounds i64, ptr %array, i64 %index
  store i64 %value, ptr %at
  ret void
}

define internal void @increase(ptr %array, i64 %index, i64 %more) alwaysinline {
  %before = call i64 @get(ptr %array, i64 %index)
  %after = add i64 %before, %more
  call void @set(ptr %array, i64 %index, i64 %after)
  ret void
}

define internal ptr @address(ptr %c, i64 %index) alwaysinline {
  %at = getelementptr inbounds i64, ptr %c, i64 %index
  %value = load ptr, ptr %at
  ret ptr %value
}

define internal void @set_address(ptr %c, i64 %index, ptr %value) alwaysinline {
  %at = getelementptr inbounds i64, ptr %c, i64 %index
  store ptr %value, ptr %at
  ret void
}

define internal void @copy(ptr %to, ptr %from, i64 %words) alwaysinline {
  %bytes = shl i64 %words, 3
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %bytes, i1 false)
  ret void
}

; Room for a list, or null.
define internal ptr @allocate(ptr %c, i64 %words) alwaysinline {
  %at = call ptr @address(ptr %c, i64 $LISTS_AT)
  %end = call ptr @address(ptr %c, i64 $LISTS_END)
  %next = getelementptr i64, ptr %at, i64 %words
  %fits = icmp ule ptr %next, %end
  %kept = select i1 %fits, ptr %next, ptr %at
  call void @set_address(ptr %c, i64 $LISTS_AT, ptr %kept)
  %result = select i1 %fits, ptr %at, ptr null
  ret ptr %result
}

; The position of a value from 1, or 0.
define internal i64 @find(ptr %items, i64 %size, i64 %value) alwaysinline {
entry:
  br label %test
test:
  %index = phi i64 [0, %entry], [%position, %look]
  %more = icmp slt i64 %index, %size
  br i1 %more, label %look, label %absent
look:
  %item = call i64 @get(ptr %items, i64 %index)
  %position = add i64 %index, 1
  %same = icmp eq i64 %item, %value
  br i1 %same, label %found, label %test
found:
  ret i64 %position
absent:
  ret i64 0
}

; Where a word has its set bit of this index from 0.
define internal i64 @nth_bit(i64 %word, i64 %index) alwaysinline {
entry:
  br label %halve
halve:
  %half = phi i64 [32, %entry], [%quarter, %halve]
  %place = phi i64 [0, %entry], [%found, %halve]
  %middle = add i64 %place, %half
  %above = shl i64 -1, %middle
  %below = xor i64 %above, -1
  %bits = and i64 %word, %below
  %count = call i64 @llvm.ctpop.i64(i64 %bits)
  %is_above = icmp ule i64 %count, %index
  %found = select i1 %is_above, i64 %middle, i64 %place, !unpredictable !{}
  %quarter = lshr i64 %half, 1
  %more = icmp ne i64 %quarter, 0
  br i1 %more, label %halve, label %done
done:
  ret i64 %found
}

; SplitMix64, as chance.number.
define internal i64 @number(i64 %seed, i64 %position) alwaysinline {
  %count = add i64 %position, 1
  %offset = mul i64 %count, -7046029254386353131
  %a = add i64 %seed, %offset
  %a30 = lshr i64 %a, 30
  %ax = xor i64 %a, %a30
  %b = mul i64 %ax, -4658895280553007687
  %b27 = lshr i64 %b, 27
  %bx = xor i64 %b, %b27
  %d = mul i64 %bx, -7723592293110705685
  %d31 = lshr i64 %d, 31
  %result = xor i64 %d, %d31
  ret i64 %result
}

define internal ptr @move_at(ptr %moves, i64 %index) alwaysinline {
  %at = getelementptr inbounds [$STRIDE x i64], ptr %moves, i64 %index
  ret ptr %at
}

define internal i64 @width(ptr %move) alwaysinline {
  %offer = load i64, ptr %move
  %words = call i64 @get(ptr @widths, i64 %offer)
  ret i64 %words
}

; Whether one of the first %count moves equals this one.
define internal i1 @is_listed(ptr %moves, i64 %count, ptr %move) {
entry:
  %words = call i64 @width(ptr %move)
  br label %test
test:
  %index = phi i64 [0, %entry], [%following, %compare]
  %following = add i64 %index, 1
  %other = call ptr @move_at(ptr %moves, i64 %index)
  %more = icmp slt i64 %index, %count
  br i1 %more, label %compare, label %absent
compare:
  %word = phi i64 [0, %test], [%next_word, %equal]
  %mine = call i64 @get(ptr %move, i64 %word)
  %theirs = call i64 @get(ptr %other, i64 %word)
  %same = icmp eq i64 %mine, %theirs
  br i1 %same, label %equal, label %test
equal:
  %next_word = add i64 %word, 1
  %all = icmp eq i64 %next_word, %words
  br i1 %all, label %found, label %compare
found:
  ret i1 true
absent:
  ret i1 false
}

; Keep the first of each set of equal moves, and give how many are left.
define internal i64 @merge_equal(ptr %moves, i64 %count) {
entry:
  br label %test
test:
  %index = phi i64 [0, %entry], [%following, %look], [%following, %keep]
  %kept = phi i64 [0, %entry], [%kept, %look], [%one_more, %keep]
  %following = add i64 %index, 1
  %more = icmp slt i64 %index, %count
  br i1 %more, label %look, label %done
look:
  %move = call ptr @move_at(ptr %moves, i64 %index)
  %repeats = call i1 @is_listed(ptr %moves, i64 %kept, ptr %move)
  br i1 %repeats, label %test, label %keep
keep:
  %to = call ptr @move_at(ptr %moves, i64 %kept)
  %words = call i64 @width(ptr %move)
  call void @copy(ptr %to, ptr %move, i64 %words)
  %one_more = add i64 %kept, 1
  br label %test
done:
  ret i64 %kept
}

; Draws differ only in their second word, the card. A deck is mostly in order, which suits an insertion sort. A large
; one may not be, so it is first sorted in strides, as Shell did.
define internal void @sort_draws(ptr %moves, i64 %count) {
entry:
  %is_large = icmp sgt i64 %count, 200
  %wide = udiv i64 %count, 5
  %first_stride = select i1 %is_large, i64 %wide, i64 1
  br label %pass
pass:
  %stride = phi i64 [%first_stride, %entry], [%narrower, %passed]
  br label %test
test:
  %index = phi i64 [%stride, %pass], [%following, %place]
  %more = icmp slt i64 %index, %count
  br i1 %more, label %take, label %passed
take:
  %move = call ptr @move_at(ptr %moves, i64 %index)
  %card = call i64 @get(ptr %move, i64 1)
  br label %sink
sink:
  %gap = phi i64 [%index, %take], [%lower, %shift]
  %hole = call ptr @move_at(ptr %moves, i64 %gap)
  %lower = sub i64 %gap, %stride
  %is_first = icmp slt i64 %lower, 0
  br i1 %is_first, label %place, label %compare
compare:
  %before = call ptr @move_at(ptr %moves, i64 %lower)
  %other = call i64 @get(ptr %before, i64 1)
  %greater = icmp sgt i64 %other, %card
  br i1 %greater, label %shift, label %place
shift:
  call void @set(ptr %hole, i64 1, i64 %other)
  br label %sink
place:
  call void @set(ptr %hole, i64 1, i64 %card)
  %following = add i64 %index, 1
  br label %test
passed:
  %fifth = udiv i64 %stride, 5
  %narrower = or i64 %fifth, 1
  %is_sorted = icmp eq i64 %stride, 1
  br i1 %is_sorted, label %done, label %pass
done:
  ret void
}

; Make a move, and run on to the next decision.
define internal i32 @run(ptr noalias %s, ptr noalias %c, ptr %move) alwaysinline {
entry:
  %lists = call ptr @address(ptr %c, i64 $LISTS_AT)
  %applied = call i32 @apply(ptr %s, ptr %c, ptr %move)
  br label %test
test:
  %status = phi i32 [%applied, %entry], [%resumed, %resume]
  call void @set_address(ptr %c, i64 $LISTS_AT, ptr %lists)
  %finished = icmp eq i32 %status, $FINISHED
  br i1 %finished, label %resume, label %done
resume:
  call void @increase(ptr %c, i64 $TOP, i64 -1)
  %top = call i64 @get(ptr %c, i64 $TOP)
  %place = call i64 @get(ptr %s, i64 %top)
  %resumed = call i32 @resume(ptr %s, ptr %c, i64 %place)
  br label %test
done:
  ret i32 %status
}

define i32 @advance(ptr noalias %s, ptr noalias %c, ptr %move) {
  call void @make_sets(ptr %s)
  %status = call i32 @run(ptr %s, ptr %c, ptr %move)
  ret i32 %status
}

define internal i1 @is_stopped(ptr %c) alwaysinline {
  %at = getelementptr inbounds i64, ptr %c, i64 $STOP
  %stop = load volatile i64, ptr %at
  %stopped = icmp ne i64 %stop, 0
  ret i1 %stopped
}

; Pass a move's status on, or else a fault if an invariant is broken.
define internal i32 @checked(ptr noalias %s, ptr noalias %c, i32 %status) noinline {
entry:
  %lists = call ptr @address(ptr %c, i64 $LISTS_AT)
  %waits = icmp ule i32 %status, $GAME_OVER
  br i1 %waits, label %check, label %done
check:
  %verdict = call i32 @invariants(ptr %s, ptr %c)
  call void @set(ptr %s, i64 $STEPS, i64 0)
  call void @set_address(ptr %c, i64 $LISTS_AT, ptr %lists)
  %holds = icmp eq i32 %verdict, $FINISHED
  %outcome = select i1 %holds, i32 %status, i32 %verdict
  br label %done
done:
  %result = phi i32 [%status, %entry], [%outcome, %check]
  ret i32 %result
}

; Play at random from the waiting position, as Bulk.rollout does. It returns ASKS if the game is cut.
define internal i32 @play_on(ptr noalias %s, ptr noalias %c, ptr %first_moves, ptr %record_end, i64 %seed, i64 %most,
                             i64 %first_steps) alwaysinline {
entry:
  %later_moves = call ptr @address(ptr %c, i64 $MOVES_AT)
  %records = icmp ne ptr %record_end, null
  %asked = call i64 @get(ptr %c, i64 $CHECKS)
  %checks = icmp ne i64 %asked, 0
  call void @make_sets(ptr %s)
  %first_pool = call i64 @number(i64 %seed, i64 0)
  br label %test
test:
  %decisions = phi i64 [0, %entry], [%made, %go_on]
  %moves = phi ptr [%first_moves, %entry], [%later_moves, %go_on]
  %pool = phi i64 [%first_pool, %entry], [%refilled, %go_on]
  %drawn = phi i64 [1, %entry], [%now_drawn, %go_on]
  %steps = phi i64 [%first_steps, %entry], [%total, %go_on]
  %made = add i64 %decisions, 1
  %more = icmp slt i64 %decisions, %most
  br i1 %more, label %pick, label %done
pick:
  %count = call i64 @get(ptr %c, i64 $MOVE_COUNT)
  %left = udiv i64 %pool, %count
  %index = urem i64 %pool, %count
  %low = icmp ult i64 %left, $REFILL_BELOW
  %fresh = call i64 @number(i64 %seed, i64 %drawn)
  %refilled = select i1 %low, i64 %fresh, i64 %left
  %one = zext i1 %low to i64
  %now_drawn = add i64 %drawn, %one
  call void @set(ptr %c, i64 $POOL, i64 %refilled)
  %move = call ptr @move_at(ptr %moves, i64 %index)
  br i1 %records, label %record, label %play
record:
  %at = call ptr @address(ptr %c, i64 $RECORD_AT)
  %words = call i64 @width(ptr %move)
  %after_stage = getelementptr i64, ptr %at, i64 2
  %next = getelementptr i64, ptr %after_stage, i64 %words
  %padded = call ptr @move_at(ptr %after_stage, i64 1)
  %fits = icmp ule ptr %padded, %record_end
  br i1 %fits, label %write, label %done
write:
  %seat = call i64 @get(ptr %s, i64 $TO_MOVE)
  store i64 %seat, ptr %at
  %stage = call i64 @get(ptr %s, i64 $STAGE)
  call void @set(ptr %at, i64 1, i64 %stage)
  call void @copy(ptr %after_stage, ptr %move, i64 $STRIDE)
  call void @set_address(ptr %c, i64 $RECORD_AT, ptr %next)
  br label %play
play:
  %played = call i32 @run(ptr %s, ptr %c, ptr %move)
  %spent = call i64 @get(ptr %s, i64 $STEPS)
  call void @set(ptr %s, i64 $STEPS, i64 0)
  br i1 %checks, label %check, label %judge
check:
  %verdict = call i32 @checked(ptr %s, ptr %c, i32 %played)
  br label %judge
judge:
  %status = phi i32 [%played, %play], [%verdict, %check]
  %total = add i64 %steps, %spent
  %too_long = icmp sgt i64 %total, $STEPS_IN_A_GAME
  %stopped = call i1 @is_stopped(ptr %c)
  %limited = select i1 %too_long, i32 $FAULT, i32 %status
  %outcome = select i1 %stopped, i32 $INTERRUPTED, i32 %limited
  %asks = icmp eq i32 %outcome, $ASKS
  br i1 %asks, label %go_on, label %done
go_on:
  br label %test
done:
  %result = phi i32 [$ASKS, %test], [$FULL, %record], [%outcome, %judge]
  %all = phi i64 [%decisions, %test], [%decisions, %record], [%made, %judge]
  call void @set(ptr %c, i64 $DECISIONS, i64 %all)
  call void @set(ptr %c, i64 $POOL, i64 0)
  ret i32 %result
}

define i32 @rollout(ptr noalias %s, ptr noalias %c, i64 %seed, i64 %most, i64 %steps) {
  %moves = call ptr @address(ptr %c, i64 $MOVES_AT)
  %record_end = call ptr @address(ptr %c, i64 $RECORD_END)
  %status = call i32 @play_on(ptr %s, ptr %c, ptr %moves, ptr %record_end, i64 %seed, i64 %most, i64 %steps)
  ret i32 %status
}

; The first seat of a seat's team, as Engine.teams.
define internal i64 @team(ptr %keys, i64 %seat) alwaysinline {
entry:
  br i1 $HAS_TEAM_KEY, label %keyed, label %plain
keyed:
  %partners = getelementptr [$KEYS x i64], ptr %keys, i64 $PLAYERS
  %from_one = call i64 @get(ptr %partners, i64 %seat)
  %first = sub i64 %from_one, 1
  ret i64 %first
plain:
  %team = select i1 $ONE_TEAM, i64 0, i64 %seat
  ret i64 %team
}

; 1, 0 or -1, as the keys of the first seat are better than the second's, equal or worse.
define internal i64 @compare_keys(ptr %keys, i64 %seat, i64 %other) alwaysinline {
entry:
  %mine = getelementptr [$KEYS x i64], ptr %keys, i64 %seat
  %theirs = getelementptr [$KEYS x i64], ptr %keys, i64 %other
  br label %test
test:
  %key = phi i64 [0, %entry], [%following, %look]
  %more = icmp slt i64 %key, $KEYS
  br i1 %more, label %look, label %equal
look:
  %following = add i64 %key, 1
  %a = call i64 @get(ptr %mine, i64 %key)
  %b = call i64 @get(ptr %theirs, i64 %key)
  %same = icmp eq i64 %a, %b
  br i1 %same, label %test, label %differs
differs:
  %better = icmp sgt i64 %a, %b
  %sign = select i1 %better, i64 1, i64 -1
  ret i64 %sign
equal:
  ret i64 0
}

; Set each team's mark: 1 if it may still come first, or 0 if `end game` has named only others.
define internal void @mark_contenders(ptr %s, ptr %keys, ptr %marks) alwaysinline {
entry:
  %verdict = call i64 @get(ptr %s, i64 $WINNER)
  %is_open = icmp eq i64 %verdict, 0
  %are_several = icmp eq i64 %verdict, $SEVERAL_WIN
  %flags = getelementptr i64, ptr %s, i64 $WINNERS
  br label %next
next:
  %seat = phi i64 [0, %entry], [%following, %mark]
  %following = add i64 %seat, 1
  ; A team is known by its first seat, so its mark is cleared before any member sets it.
  call void @set(ptr %marks, i64 %seat, i64 0)
  %is_named = icmp eq i64 %verdict, %following
  %contends = or i1 %is_open, %is_named
  %own = zext i1 %contends to i64
  br i1 %are_several, label %look, label %mark
look:
  %flag = call i64 @get(ptr %flags, i64 %seat)
  br label %mark
mark:
  %bit = phi i64 [%own, %next], [%flag, %look]
  %team = call i64 @team(ptr %keys, i64 %seat)
  %before = call i64 @get(ptr %marks, i64 %team)
  %after = or i64 %before, %bit
  call void @set(ptr %marks, i64 %team, i64 %after)
  %more = icmp slt i64 %following, $PLAYERS
  br i1 %more, label %next, label %done
done:
  ret void
}

; Give the best of the contenders a higher mark than any other team's, and return that mark.
define internal i64 @mark_best(ptr %keys, ptr %marks) alwaysinline {
entry:
  br label %test
test:
  %seat = phi i64 [0, %entry], [%following, %look], [%following, %compare], [%following, %mark]
  %best = phi i64 [0, %entry], [%best, %look], [%best, %compare], [%seat, %mark]
  %top = phi i64 [1, %entry], [%top, %look], [%top, %compare], [%raised, %mark]
  %following = add i64 %seat, 1
  %more = icmp slt i64 %seat, $PLAYERS
  br i1 %more, label %look, label %done
look:
  %team = call i64 @team(ptr %keys, i64 %seat)
  %own = call i64 @get(ptr %marks, i64 %team)
  %contends = icmp ne i64 %own, 0
  br i1 %contends, label %compare, label %test
compare:
  %is_first = icmp eq i64 %top, 1
  %compared = call i64 @compare_keys(ptr %keys, i64 %seat, i64 %best)
  %sign = select i1 %is_first, i64 1, i64 %compared
  %is_worse = icmp slt i64 %sign, 0
  br i1 %is_worse, label %test, label %mark
mark:
  %raised = add i64 %top, %sign
  call void @set(ptr %marks, i64 %team, i64 %raised)
  br label %test
done:
  ret i64 %top
}

; Count the winners of a finished game, as Outcome.winners tells them. False if `rank by` or `teams by` fails.
define internal i1 @count_outcome(ptr noalias %s, ptr noalias %c) {
entry:
  %keys = alloca [$ALL_KEYS x i64]
  %marks = alloca [$PLAYERS x i64]
  %lists = call ptr @address(ptr %c, i64 $LISTS_AT)
  call void @set_address(ptr %c, i64 $OUTPUT_AT, ptr %keys)
  %status = call i32 @rank_keys(ptr %s, ptr %c)
  call void @set_address(ptr %c, i64 $LISTS_AT, ptr %lists)
  %is_ranked = icmp eq i32 %status, $FINISHED
  br i1 %is_ranked, label %judge, label %done
judge:
  %verdict = call i64 @get(ptr %s, i64 $WINNER)
  switch i64 %verdict, label %rank [ i64 $NOBODY_WINS, label %lost
                                     i64 0, label %open ]
lost:
  call void @increase(ptr %c, i64 $LOSSES, i64 1)
  br label %done
open:
  br i1 $ONE_TEAM, label %done, label %rank
rank:
  call void @mark_contenders(ptr %s, ptr %keys, ptr %marks)
  %top = call i64 @mark_best(ptr %keys, ptr %marks)
  %wins = getelementptr i64, ptr %c, i64 $WINS
  %shared_wins = getelementptr i64, ptr %wins, i64 $PLAYERS
  br label %count
count:
  %seat = phi i64 [0, %rank], [%following, %count]
  %winners = phi i64 [0, %rank], [%all, %count]
  %latest = phi i64 [0, %rank], [%last, %count]
  %following = add i64 %seat, 1
  %team = call i64 @team(ptr %keys, i64 %seat)
  %own = call i64 @get(ptr %marks, i64 %team)
  %has_won = icmp eq i64 %own, %top
  %one = zext i1 %has_won to i64
  call void @increase(ptr %shared_wins, i64 %seat, i64 %one)
  %all = add i64 %winners, %one
  %last = select i1 %has_won, i64 %seat, i64 %latest
  %more = icmp slt i64 %following, $PLAYERS
  br i1 %more, label %count, label %alone
alone:
  %is_alone = icmp eq i64 %all, 1
  %lone = zext i1 %is_alone to i64
  call void @increase(ptr %wins, i64 %last, i64 %lone)
  br label %done
done:
  ret i1 %is_ranked
}

; Write the keys of `rank by` at %keys. Once the game is over, also count its winners.
define i32 @judge(ptr noalias %s, ptr noalias %c, ptr %keys) {
entry:
  %lists = call ptr @address(ptr %c, i64 $LISTS_AT)
  call void @set_address(ptr %c, i64 $OUTPUT_AT, ptr %keys)
  %status = call i32 @rank_keys(ptr %s, ptr %c)
  call void @set_address(ptr %c, i64 $LISTS_AT, ptr %lists)
  %stage = call i64 @get(ptr %s, i64 $STAGE)
  %is_over = icmp eq i64 %stage, $OVER
  br i1 %is_over, label %count, label %done
count:
  %is_counted = call i1 @count_outcome(ptr %s, ptr %c)
  br label %done
done:
  call void @set(ptr %s, i64 $STEPS, i64 0)
  ret i32 %status
}

; %places holds a number of moves, then the place of each in the moves' buffer, in words. Output those that the
; strategy leaves. A module has one strategy at most.
define i32 @follow(ptr noalias %s, ptr noalias %c, ptr %places) {
  %lists = call ptr @address(ptr %c, i64 $LISTS_AT)
  %moves = call ptr @address(ptr %c, i64 $MOVES_AT)
  %listed = call i64 @get(ptr %c, i64 $MOVE_COUNT)
  %words = mul i64 %listed, $STRIDE
  %count = load i64, ptr %places
  %starts = getelementptr i64, ptr %places, i64 1
  %site = call i64 @get(ptr %s, i64 $SITE)
  %seat = call i64 @get(ptr %s, i64 $TO_MOVE)
  %status = call i32 @narrow(ptr %s, ptr %c, i64 %site, i64 %seat, ptr %moves, i64 %words, ptr %starts, i64 %count)
  call void @set_address(ptr %c, i64 $LISTS_AT, ptr %lists)
  call void @set(ptr %s, i64 $STEPS, i64 0)
  ret i32 %status
}

; Games %first to %last - 1 from the position in %start, whose moves are at %start_moves. It stops before a game that
; does not end well, with GAMES telling how many it played.
define i32 @playouts(ptr noalias %s, ptr noalias %c, ptr %start, ptr %start_moves, i64 %first, i64 %last, i64 %seed,
                     i64 %most, i64 %steps) {
entry:
  %size = call i64 @get(ptr %c, i64 $TOP)
  %count = call i64 @get(ptr %c, i64 $MOVE_COUNT)
  br label %test
test:
  %game = phi i64 [%first, %entry], [%following, %count_it]
  %decisions = phi i64 [0, %entry], [%total, %count_it]
  %following = add i64 %game, 1
  %more = icmp slt i64 %game, %last
  br i1 %more, label %play, label %done
play:
  call void @copy(ptr %s, ptr %start, i64 %size)
  call void @set(ptr %c, i64 $TOP, i64 %size)
  call void @set(ptr %c, i64 $MOVE_COUNT, i64 %count)
  %own_seed = call i64 @number(i64 %seed, i64 %game)
  %status = call i32 @play_on(ptr %s, ptr %c, ptr %start_moves, ptr null, i64 %own_seed, i64 %most, i64 %steps)
  switch i32 %status, label %done [ i32 $ASKS, label %cut
                                    i32 $GAME_OVER, label %rank ]
cut:
  call void @increase(ptr %c, i64 $UNFINISHED, i64 1)
  br label %count_it
rank:
  %is_counted = call i1 @count_outcome(ptr %s, ptr %c)
  br i1 %is_counted, label %count_it, label %done
count_it:
  call void @increase(ptr %c, i64 $GAMES, i64 1)
  %made = call i64 @get(ptr %c, i64 $DECISIONS)
  %total = add i64 %decisions, %made
  br label %test
done:
  %result = phi i32 [$FINISHED, %test], [%status, %play], [$FAULT, %rank]
  call void @set(ptr %c, i64 $DECISIONS, i64 %decisions)
  ret i32 %result
}

; Add the sequences from the waiting position to %counts, for %depth more levels. Each level takes the next
; $$CAPACITY slots after %s, and the part of the moves' buffer that follows its own moves.
define i32 @perft(ptr %s, ptr noalias %c, ptr noalias %counts, i64 %depth) {
entry:
  %size = call i64 @get(ptr %c, i64 $TOP)
  %moves = call ptr @address(ptr %c, i64 $MOVES_AT)
  %listed = call i64 @get(ptr %c, i64 $MOVE_COUNT)
  %seat = call i64 @get(ptr %s, i64 $TO_MOVE)
  %is_chance = icmp eq i64 %seat, 0
  br i1 %is_chance, label %measure, label %count_them
measure:
  %too_many = icmp sgt i64 %listed, $MOST_COMPARED
  br i1 %too_many, label %done, label %merge
merge:
  %distinct = call i64 @merge_equal(ptr %moves, i64 %listed)
  br label %count_them
count_them:
  %count = phi i64 [%listed, %entry], [%distinct, %merge]
  call void @increase(ptr %counts, i64 0, i64 %count)
  %child = getelementptr i64, ptr %s, i64 $CAPACITY
  %child_moves = call ptr @move_at(ptr %moves, i64 %count)
  %child_counts = getelementptr i64, ptr %counts, i64 1
  %below = sub i64 %depth, 1
  %is_last = icmp eq i64 %below, 0
  br i1 %is_last, label %done, label %test
test:
  %index = phi i64 [0, %count_them], [%following, %play], [%following, %descend]
  %following = add i64 %index, 1
  %more = icmp slt i64 %index, %count
  br i1 %more, label %play, label %done
play:
  call void @copy(ptr %child, ptr %s, i64 %size)
  call void @set(ptr %c, i64 $TOP, i64 %size)
  call void @set_address(ptr %c, i64 $MOVES_AT, ptr %child_moves)
  %move = call ptr @move_at(ptr %moves, i64 %index)
  %played = call i32 @advance(ptr %child, ptr %c, ptr %move)
  call void @set(ptr %child, i64 $STEPS, i64 0)
  %stopped = call i1 @is_stopped(ptr %c)
  %status = select i1 %stopped, i32 $INTERRUPTED, i32 %played
  switch i32 %status, label %done [ i32 $ASKS, label %descend
                                    i32 $GAME_OVER, label %test ]
descend:
  %deeper = call i32 @perft(ptr %child, ptr %c, ptr %child_counts, i64 %below)
  %fine = icmp eq i32 %deeper, $FINISHED
  br i1 %fine, label %test, label %done
done:
  %result = phi i32 [$FULL, %measure], [$FINISHED, %count_them], [$FINISHED, %test], [%status, %play], [%deeper, %descend]
  ret i32 %result
}
