; Play a game and count what its moves use, as `Uses.count` does. module.py adds this to runtime.ll.
;
; %plans has, for each offer, where its plan lies in %plans, or 0 if it is nobody's choice. A plan is the use of the
; action and a number of words; then, for each word that can name a member, its place in the move and where in %plans
; the uses of its values lie. %sums has three words for each use: its times, its seats as bits, and the last move to count.
; %out takes how many moves were players', how many uses there were, and how many seats decided after the setup; then
; those seats from 0, in order; then, for each use: its number, its times, its users, and the winners among those.

define internal void @count_use(ptr %sums, ptr %out, i64 %use, i64 %bit, i64 %serial) alwaysinline {
entry:
  %sum = getelementptr [3 x i64], ptr %sums, i64 %use
  %latest = call i64 @get(ptr %sum, i64 2)
  %is_repeated = icmp eq i64 %latest, %serial
  br i1 %is_repeated, label %done, label %count
count:
  %used = call i64 @get(ptr %out, i64 1)
  %rows = getelementptr i64, ptr %out, i64 $USES_AT
  %row = getelementptr [4 x i64], ptr %rows, i64 %used
  store i64 %use, ptr %row
  %is_new = icmp eq i64 %latest, 0
  %one = zext i1 %is_new to i64
  call void @increase(ptr %out, i64 1, i64 %one)
  call void @increase(ptr %sum, i64 0, i64 1)
  %seats = call i64 @get(ptr %sum, i64 1)
  %more = or i64 %seats, %bit
  call void @set(ptr %sum, i64 1, i64 %more)
  call void @set(ptr %sum, i64 2, i64 %serial)
  br label %done
done:
  ret void
}

define internal void @count_uses(ptr %first, ptr %end, ptr noalias %plans, ptr noalias %sums, ptr noalias %out) {
entry:
  br label %test
test:
  %at = phi ptr [%first, %entry], [%next, %read], [%next, %words]
  %serial = phi i64 [1, %entry], [%following, %read], [%following, %words]
  %seen = phi i64 [0, %entry], [%now_seen, %read], [%now_seen, %words]
  %following = add i64 %serial, 1
  %more = icmp ult ptr %at, %end
  br i1 %more, label %read, label %done
read:
  %seat = call i64 @get(ptr %at, i64 0)
  %stage = call i64 @get(ptr %at, i64 1)
  %move = getelementptr i64, ptr %at, i64 2
  %width = call i64 @width(ptr %move)
  %next = getelementptr i64, ptr %move, i64 %width
  %is_a_player = icmp ne i64 %seat, 0
  %one = zext i1 %is_a_player to i64
  call void @increase(ptr %out, i64 0, i64 %one)
  %own = shl i64 1, %seat
  %bit = lshr i64 %own, 1
  %in_setup = icmp eq i64 %stage, $SETUP
  %deciding = select i1 %in_setup, i64 0, i64 %bit
  %now_seen = or i64 %seen, %deciding
  %deciders = call i64 @llvm.ctpop.i64(i64 %seen)
  %order = getelementptr i64, ptr %out, i64 3
  %from_zero = sub i64 %seat, 1
  call void @set(ptr %order, i64 %deciders, i64 %from_zero)
  %offer = load i64, ptr %move
  %start = call i64 @get(ptr %plans, i64 %offer)
  %plan = getelementptr i64, ptr %plans, i64 %start
  %is_a_choice = icmp ne i64 %start, 0
  br i1 %is_a_choice, label %action, label %test
action:
  %action_use = call i64 @get(ptr %plan, i64 0)
  call void @count_use(ptr %sums, ptr %out, i64 %action_use, i64 %bit, i64 %serial)
  %count = call i64 @get(ptr %plan, i64 1)
  br label %words
words:
  %index = phi i64 [0, %action], [%later, %word], [%later, %member]
  %later = add i64 %index, 1
  %has_more = icmp slt i64 %index, %count
  br i1 %has_more, label %word, label %test
word:
  %pair = getelementptr [2 x i64], ptr %plan, i64 %later
  %place = call i64 @get(ptr %pair, i64 0)
  %value = call i64 @get(ptr %move, i64 %place)
  %is_none = icmp eq i64 %value, 0
  br i1 %is_none, label %words, label %member
member:
  %table = call i64 @get(ptr %pair, i64 1)
  %entry_at = add i64 %table, %value
  %use = call i64 @get(ptr %plans, i64 %entry_at)
  call void @count_use(ptr %sums, ptr %out, i64 %use, i64 %bit, i64 %serial)
  br label %words
done:
  %all = call i64 @llvm.ctpop.i64(i64 %seen)
  call void @set(ptr %out, i64 2, i64 %all)
  ret void
}

; The seats that count_outcome has just counted as winners, as bits. Their counts start again.
define internal i64 @take_winners(ptr %c) alwaysinline {
entry:
  %wins = getelementptr i64, ptr %c, i64 $WINS
  %shared_wins = getelementptr i64, ptr %wins, i64 $PLAYERS
  br label %next
next:
  %seat = phi i64 [0, %entry], [%following, %next]
  %before = phi i64 [0, %entry], [%winners, %next]
  %won = call i64 @get(ptr %shared_wins, i64 %seat)
  call void @set(ptr %shared_wins, i64 %seat, i64 0)
  %bit = shl i64 %won, %seat
  %winners = or i64 %before, %bit
  %following = add i64 %seat, 1
  %more = icmp slt i64 %following, $PLAYERS
  br i1 %more, label %next, label %done
done:
  ret i64 %winners
}

; %job has the words that driver.py's `CountedGames` lists. It returns FINISHED if the game ended well.
define i32 @counted_game(ptr noalias %s, ptr noalias %c, ptr %job, i64 %seed) {
entry:
  %start = call ptr @address(ptr %job, i64 0)
  %size = call i64 @get(ptr %job, i64 1)
  %count = call i64 @get(ptr %job, i64 2)
  %most = call i64 @get(ptr %job, i64 3)
  %steps = call i64 @get(ptr %job, i64 4)
  %record = call ptr @address(ptr %job, i64 5)
  %plans = call ptr @address(ptr %job, i64 6)
  %sums = call ptr @address(ptr %job, i64 7)
  %keys = call ptr @address(ptr %job, i64 8)
  %out = getelementptr i64, ptr %keys, i64 $ALL_KEYS
  %start_moves = getelementptr i64, ptr %start, i64 %size
  %moves = call ptr @address(ptr %c, i64 $MOVES_AT)
  %words = mul i64 %count, $STRIDE
  call void @copy(ptr %s, ptr %start, i64 %size)
  call void @copy(ptr %moves, ptr %start_moves, i64 %words)
  call void @set(ptr %c, i64 $TOP, i64 %size)
  call void @set(ptr %c, i64 $MOVE_COUNT, i64 %count)
  call void @set_address(ptr %c, i64 $RECORD_AT, ptr %record)
  %status = call i32 @rollout(ptr %s, ptr %c, i64 %seed, i64 %most, i64 %steps) noinline
  %is_over = icmp eq i32 %status, $GAME_OVER
  br i1 %is_over, label %rank, label %done
rank:
  %judged = call i32 @judge(ptr %s, ptr %c, ptr %keys) noinline
  %winners = call i64 @take_winners(ptr %c)
  %end = call ptr @address(ptr %c, i64 $RECORD_AT)
  call void @set(ptr %out, i64 0, i64 0)
  call void @set(ptr %out, i64 1, i64 0)
  call void @count_uses(ptr %record, ptr %end, ptr %plans, ptr %sums, ptr %out)
  %used = call i64 @get(ptr %out, i64 1)
  %rows = getelementptr i64, ptr %out, i64 $USES_AT
  br label %test
test:
  %index = phi i64 [0, %rank], [%following, %fill]
  %more = icmp slt i64 %index, %used
  br i1 %more, label %fill, label %done
fill:
  %following = add i64 %index, 1
  %row = getelementptr [4 x i64], ptr %rows, i64 %index
  %use = load i64, ptr %row
  %sum = getelementptr [3 x i64], ptr %sums, i64 %use
  %times = call i64 @get(ptr %sum, i64 0)
  %seats = call i64 @get(ptr %sum, i64 1)
  %users = call i64 @llvm.ctpop.i64(i64 %seats)
  %winning = and i64 %seats, %winners
  %won = call i64 @llvm.ctpop.i64(i64 %winning)
  call void @set(ptr %row, i64 1, i64 %times)
  call void @set(ptr %row, i64 2, i64 %users)
  call void @set(ptr %row, i64 3, i64 %won)
  store [3 x i64] zeroinitializer, ptr %sum
  br label %test
done:
  %result = phi i32 [$FULL, %entry], [%judged, %test]
  ret i32 %result
}
