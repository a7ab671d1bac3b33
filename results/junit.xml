<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="ackaudit" tests="5478" skipped="0" failures="41" errors="25">
    <testsuite name="Kafka 4.4.0" tests="1696" skipped="0" errors="0" failures="1">
        <testcase name="chaos" classname="acks-0"/>
        <testcase name="chaos (run 2)" classname="acks-0"/>
        <testcase name="chaos (run 3)" classname="acks-0"/>
        <testcase name="chaos (run 4)" classname="acks-0"/>
        <testcase name="elect-stale-replica" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-0"/>
        <testcase name="fail-back" classname="acks-0"/>
        <testcase name="fail-back (run 2)" classname="acks-0"/>
        <testcase name="fail-back (run 3)" classname="acks-0"/>
        <testcase name="fail-back (run 4)" classname="acks-0"/>
        <testcase name="isolate-leader" classname="acks-0"/>
        <testcase name="isolate-leader (run 2)" classname="acks-0"/>
        <testcase name="isolate-leader (run 3)" classname="acks-0"/>
        <testcase name="isolate-leader (run 4)" classname="acks-0"/>
        <testcase name="kill-leader" classname="acks-0"/>
        <testcase name="kill-leader (run 2)" classname="acks-0"/>
        <testcase name="kill-leader (run 3)" classname="acks-0"/>
        <testcase name="kill-leader (run 4)" classname="acks-0"/>
        <testcase name="lose-all-but-one" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-0"/>
        <testcase name="lose-last-replica" classname="acks-0"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-0"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-0"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-0"/>
        <testcase name="none" classname="acks-0"/>
        <testcase name="none (run 2)" classname="acks-0"/>
        <testcase name="none (run 3)" classname="acks-0"/>
        <testcase name="none (run 4)" classname="acks-0"/>
        <testcase name="pause-follower" classname="acks-0"/>
        <testcase name="pause-follower (run 2)" classname="acks-0"/>
        <testcase name="pause-follower (run 3)" classname="acks-0"/>
        <testcase name="pause-follower (run 4)" classname="acks-0"/>
        <testcase name="pause-leader" classname="acks-0"/>
        <testcase name="pause-leader (run 2)" classname="acks-0"/>
        <testcase name="pause-leader (run 3)" classname="acks-0"/>
        <testcase name="pause-leader (run 4)" classname="acks-0"/>
        <testcase name="power-loss" classname="acks-0"/>
        <testcase name="power-loss (run 2)" classname="acks-0"/>
        <testcase name="power-loss (run 3)" classname="acks-0"/>
        <testcase name="power-loss (run 4)" classname="acks-0"/>
        <testcase name="restart-all" classname="acks-0"/>
        <testcase name="restart-all (run 2)" classname="acks-0"/>
        <testcase name="restart-all (run 3)" classname="acks-0"/>
        <testcase name="restart-all (run 4)" classname="acks-0"/>
        <testcase name="chaos" classname="acks-1"/>
        <testcase name="chaos (run 2)" classname="acks-1"/>
        <testcase name="chaos (run 3)" classname="acks-1"/>
        <testcase name="chaos (run 4)" classname="acks-1"/>
        <testcase name="crash-producer" classname="acks-1"/>
        <testcase name="crash-producer (run 2)" classname="acks-1"/>
        <testcase name="crash-producer (run 3)" classname="acks-1"/>
        <testcase name="crash-producer (run 4)" classname="acks-1"/>
        <testcase name="elect-stale-replica" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-1"/>
        <testcase name="fail-back" classname="acks-1"/>
        <testcase name="fail-back (run 2)" classname="acks-1"/>
        <testcase name="fail-back (run 3)" classname="acks-1"/>
        <testcase name="fail-back (run 4)" classname="acks-1"/>
        <testcase name="isolate-leader" classname="acks-1"/>
        <testcase name="isolate-leader (run 2)" classname="acks-1"/>
        <testcase name="isolate-leader (run 3)" classname="acks-1"/>
        <testcase name="isolate-leader (run 4)" classname="acks-1"/>
        <testcase name="kill-leader" classname="acks-1"/>
        <testcase name="kill-leader (run 2)" classname="acks-1"/>
        <testcase name="kill-leader (run 3)" classname="acks-1"/>
        <testcase name="kill-leader (run 4)" classname="acks-1"/>
        <testcase name="lose-ack" classname="acks-1"/>
        <testcase name="lose-ack (run 2)" classname="acks-1"/>
        <testcase name="lose-ack (run 3)" classname="acks-1"/>
        <testcase name="lose-ack (run 4)" classname="acks-1"/>
        <testcase name="lose-all-but-one" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-1"/>
        <testcase name="lose-last-replica" classname="acks-1"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-1"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-1"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-1"/>
        <testcase name="none" classname="acks-1"/>
        <testcase name="none (run 2)" classname="acks-1"/>
        <testcase name="none (run 3)" classname="acks-1"/>
        <testcase name="none (run 4)" classname="acks-1"/>
        <testcase name="pause-follower" classname="acks-1"/>
        <testcase name="pause-follower (run 2)" classname="acks-1"/>
        <testcase name="pause-follower (run 3)" classname="acks-1"/>
        <testcase name="pause-follower (run 4)" classname="acks-1"/>
        <testcase name="pause-leader" classname="acks-1"/>
        <testcase name="pause-leader (run 2)" classname="acks-1"/>
        <testcase name="pause-leader (run 3)" classname="acks-1"/>
        <testcase name="pause-leader (run 4)" classname="acks-1"/>
        <testcase name="power-loss" classname="acks-1"/>
        <testcase name="power-loss (run 2)" classname="acks-1"/>
        <testcase name="power-loss (run 3)" classname="acks-1"/>
        <testcase name="power-loss (run 4)" classname="acks-1"/>
        <testcase name="restart-all" classname="acks-1"/>
        <testcase name="restart-all (run 2)" classname="acks-1"/>
        <testcase name="restart-all (run 3)" classname="acks-1"/>
        <testcase name="restart-all (run 4)" classname="acks-1"/>
        <testcase name="chaos" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 2)" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 3)" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 4)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 2)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 3)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 4)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-1-no-retries"/>
        <testcase name="fail-back" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 2)" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 3)" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 4)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 2)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 3)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 4)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 2)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 3)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 4)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 2)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 3)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 4)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-1-no-retries"/>
        <testcase name="none" classname="acks-1-no-retries"/>
        <testcase name="none (run 2)" classname="acks-1-no-retries"/>
        <testcase name="none (run 3)" classname="acks-1-no-retries"/>
        <testcase name="none (run 4)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 2)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 3)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 4)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 2)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 3)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 4)" classname="acks-1-no-retries"/>
        <testcase name="power-loss" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 2)" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 3)" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 4)" classname="acks-1-no-retries"/>
        <testcase name="restart-all" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 2)" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 3)" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 4)" classname="acks-1-no-retries"/>
        <testcase name="chaos" classname="acks-all"/>
        <testcase name="chaos (run 2)" classname="acks-all"/>
        <testcase name="chaos (run 3)" classname="acks-all"/>
        <testcase name="chaos (run 4)" classname="acks-all"/>
        <testcase name="crash-producer" classname="acks-all"/>
        <testcase name="crash-producer (run 2)" classname="acks-all"/>
        <testcase name="crash-producer (run 3)" classname="acks-all"/>
        <testcase name="crash-producer (run 4)" classname="acks-all"/>
        <testcase name="elect-stale-replica" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all"/>
        <testcase name="fail-back" classname="acks-all"/>
        <testcase name="fail-back (run 2)" classname="acks-all"/>
        <testcase name="fail-back (run 3)" classname="acks-all"/>
        <testcase name="fail-back (run 4)" classname="acks-all"/>
        <testcase name="isolate-leader" classname="acks-all"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all"/>
        <testcase name="kill-leader" classname="acks-all"/>
        <testcase name="kill-leader (run 2)" classname="acks-all"/>
        <testcase name="kill-leader (run 3)" classname="acks-all"/>
        <testcase name="kill-leader (run 4)" classname="acks-all"/>
        <testcase name="lose-ack" classname="acks-all"/>
        <testcase name="lose-ack (run 2)" classname="acks-all"/>
        <testcase name="lose-ack (run 3)" classname="acks-all"/>
        <testcase name="lose-ack (run 4)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all"/>
        <testcase name="lose-all-but-one" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all"/>
        <testcase name="lose-last-replica" classname="acks-all"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all"/>
        <testcase name="none" classname="acks-all"/>
        <testcase name="none (run 2)" classname="acks-all"/>
        <testcase name="none (run 3)" classname="acks-all"/>
        <testcase name="none (run 4)" classname="acks-all"/>
        <testcase name="pause-follower" classname="acks-all"/>
        <testcase name="pause-follower (run 2)" classname="acks-all"/>
        <testcase name="pause-follower (run 3)" classname="acks-all"/>
        <testcase name="pause-follower (run 4)" classname="acks-all"/>
        <testcase name="pause-leader" classname="acks-all"/>
        <testcase name="pause-leader (run 2)" classname="acks-all"/>
        <testcase name="pause-leader (run 3)" classname="acks-all"/>
        <testcase name="pause-leader (run 4)" classname="acks-all"/>
        <testcase name="power-loss" classname="acks-all"/>
        <testcase name="power-loss (run 2)" classname="acks-all"/>
        <testcase name="power-loss (run 3)" classname="acks-all"/>
        <testcase name="power-loss (run 4)" classname="acks-all"/>
        <testcase name="refuse-batch" classname="acks-all"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all"/>
        <testcase name="restart-all" classname="acks-all"/>
        <testcase name="restart-all (run 2)" classname="acks-all"/>
        <testcase name="restart-all (run 3)" classname="acks-all"/>
        <testcase name="restart-all (run 4)" classname="acks-all"/>
        <testcase name="chaos" classname="acks-all-fsync"/>
        <testcase name="chaos (run 2)" classname="acks-all-fsync"/>
        <testcase name="chaos (run 3)" classname="acks-all-fsync"/>
        <testcase name="chaos (run 4)" classname="acks-all-fsync"/>
        <testcase name="crash-producer" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-fsync"/>
        <testcase name="fail-back" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 2)" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 3)" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 4)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-fsync"/>
        <testcase name="kill-leader" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-ack" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-fsync"/>
        <testcase name="none" classname="acks-all-fsync"/>
        <testcase name="none (run 2)" classname="acks-all-fsync"/>
        <testcase name="none (run 3)" classname="acks-all-fsync"/>
        <testcase name="none (run 4)" classname="acks-all-fsync"/>
        <testcase name="pause-follower" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-fsync"/>
        <testcase name="pause-leader" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-fsync"/>
        <testcase name="power-loss" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 2)" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 3)" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 4)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all-fsync"/>
        <testcase name="restart-all" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 2)" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 3)" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 4)" classname="acks-all-fsync"/>
        <testcase name="chaos" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="none" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 2)" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 3)" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 4)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-no-retries"/>
        <testcase name="fail-back" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 2)" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 3)" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 4)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-no-retries"/>
        <testcase name="none" classname="acks-all-no-retries"/>
        <testcase name="none (run 2)" classname="acks-all-no-retries"/>
        <testcase name="none (run 3)" classname="acks-all-no-retries"/>
        <testcase name="none (run 4)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-no-retries"/>
        <testcase name="power-loss" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 2)" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 3)" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 4)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all-no-retries"/>
        <testcase name="restart-all" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 2)" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 3)" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 4)" classname="acks-all-no-retries"/>
        <testcase name="chaos" classname="acks-all-unclean"/>
        <testcase name="chaos (run 2)" classname="acks-all-unclean"/>
        <testcase name="chaos (run 3)" classname="acks-all-unclean"/>
        <testcase name="chaos (run 4)" classname="acks-all-unclean"/>
        <testcase name="crash-producer" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-unclean"/>
        <testcase name="fail-back" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 2)" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 3)" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 4)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-unclean"/>
        <testcase name="kill-leader" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-ack" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-unclean"/>
        <testcase name="none" classname="acks-all-unclean"/>
        <testcase name="none (run 2)" classname="acks-all-unclean"/>
        <testcase name="none (run 3)" classname="acks-all-unclean"/>
        <testcase name="none (run 4)" classname="acks-all-unclean"/>
        <testcase name="pause-follower" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-unclean"/>
        <testcase name="pause-leader" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-unclean"/>
        <testcase name="power-loss" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 2)" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 3)" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 4)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all-unclean"/>
        <testcase name="restart-all" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 2)" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 3)" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 4)" classname="acks-all-unclean"/>
        <testcase name="chaos" classname="auto-commit"/>
        <testcase name="chaos (run 2)" classname="auto-commit"/>
        <testcase name="chaos (run 3)" classname="auto-commit"/>
        <testcase name="chaos (run 4)" classname="auto-commit"/>
        <testcase name="crash-consumer" classname="auto-commit"/>
        <testcase name="crash-consumer (run 2)" classname="auto-commit"/>
        <testcase name="crash-consumer (run 3)" classname="auto-commit"/>
        <testcase name="crash-consumer (run 4)" classname="auto-commit"/>
        <testcase name="elect-stale-replica" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 2)" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 3)" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 4)" classname="auto-commit"/>
        <testcase name="isolate-leader" classname="auto-commit"/>
        <testcase name="isolate-leader (run 2)" classname="auto-commit"/>
        <testcase name="isolate-leader (run 3)" classname="auto-commit"/>
        <testcase name="isolate-leader (run 4)" classname="auto-commit"/>
        <testcase name="kill-coordinator" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 2)" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 3)" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 4)" classname="auto-commit"/>
        <testcase name="kill-leader" classname="auto-commit"/>
        <testcase name="kill-leader (run 2)" classname="auto-commit"/>
        <testcase name="kill-leader (run 3)" classname="auto-commit"/>
        <testcase name="kill-leader (run 4)" classname="auto-commit"/>
        <testcase name="lose-ack" classname="auto-commit"/>
        <testcase name="lose-ack (run 2)" classname="auto-commit"/>
        <testcase name="lose-ack (run 3)" classname="auto-commit"/>
        <testcase name="lose-ack (run 4)" classname="auto-commit"/>
        <testcase name="lose-all-but-one" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 2)" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 3)" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 4)" classname="auto-commit"/>
        <testcase name="lose-commit" classname="auto-commit"/>
        <testcase name="lose-commit (run 2)" classname="auto-commit"/>
        <testcase name="lose-commit (run 3)" classname="auto-commit"/>
        <testcase name="lose-commit (run 4)" classname="auto-commit"/>
        <testcase name="lose-last-replica" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 2)" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 3)" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 4)" classname="auto-commit"/>
        <testcase name="none" classname="auto-commit"/>
        <testcase name="none (run 2)" classname="auto-commit"/>
        <testcase name="none (run 3)" classname="auto-commit"/>
        <testcase name="none (run 4)" classname="auto-commit"/>
        <testcase name="pause-follower" classname="auto-commit"/>
        <testcase name="pause-follower (run 2)" classname="auto-commit"/>
        <testcase name="pause-follower (run 3)" classname="auto-commit"/>
        <testcase name="pause-follower (run 4)" classname="auto-commit"/>
        <testcase name="pause-leader" classname="auto-commit"/>
        <testcase name="pause-leader (run 2)" classname="auto-commit"/>
        <testcase name="pause-leader (run 3)" classname="auto-commit"/>
        <testcase name="pause-leader (run 4)" classname="auto-commit"/>
        <testcase name="power-loss" classname="auto-commit"/>
        <testcase name="power-loss (run 2)" classname="auto-commit"/>
        <testcase name="power-loss (run 3)" classname="auto-commit"/>
        <testcase name="power-loss (run 4)" classname="auto-commit"/>
        <testcase name="rebalance" classname="auto-commit"/>
        <testcase name="rebalance (run 2)" classname="auto-commit"/>
        <testcase name="rebalance (run 3)" classname="auto-commit"/>
        <testcase name="rebalance (run 4)" classname="auto-commit"/>
        <testcase name="restart-all" classname="auto-commit"/>
        <testcase name="restart-all (run 2)" classname="auto-commit"/>
        <testcase name="restart-all (run 3)" classname="auto-commit"/>
        <testcase name="restart-all (run 4)" classname="auto-commit"/>
        <testcase name="stall-consumer" classname="auto-commit"/>
        <testcase name="stall-consumer (run 2)" classname="auto-commit"/>
        <testcase name="stall-consumer (run 3)" classname="auto-commit"/>
        <testcase name="stall-consumer (run 4)" classname="auto-commit"/>
        <testcase name="chaos" classname="commit-after"/>
        <testcase name="chaos (run 2)" classname="commit-after"/>
        <testcase name="chaos (run 3)" classname="commit-after"/>
        <testcase name="chaos (run 4)" classname="commit-after"/>
        <testcase name="crash-consumer" classname="commit-after"/>
        <testcase name="crash-consumer (run 2)" classname="commit-after"/>
        <testcase name="crash-consumer (run 3)" classname="commit-after"/>
        <testcase name="crash-consumer (run 4)" classname="commit-after"/>
        <testcase name="elect-stale-replica" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 2)" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 3)" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 4)" classname="commit-after"/>
        <testcase name="isolate-leader" classname="commit-after"/>
        <testcase name="isolate-leader (run 2)" classname="commit-after"/>
        <testcase name="isolate-leader (run 3)" classname="commit-after"/>
        <testcase name="isolate-leader (run 4)" classname="commit-after"/>
        <testcase name="kill-coordinator" classname="commit-after"/>
        <testcase name="kill-coordinator (run 2)" classname="commit-after"/>
        <testcase name="kill-coordinator (run 3)" classname="commit-after"/>
        <testcase name="kill-coordinator (run 4)" classname="commit-after"/>
        <testcase name="kill-leader" classname="commit-after"/>
        <testcase name="kill-leader (run 2)" classname="commit-after"/>
        <testcase name="kill-leader (run 3)" classname="commit-after"/>
        <testcase name="kill-leader (run 4)" classname="commit-after"/>
        <testcase name="lose-ack" classname="commit-after"/>
        <testcase name="lose-ack (run 2)" classname="commit-after"/>
        <testcase name="lose-ack (run 3)" classname="commit-after"/>
        <testcase name="lose-ack (run 4)" classname="commit-after"/>
        <testcase name="lose-all-but-one" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 2)" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 3)" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 4)" classname="commit-after"/>
        <testcase name="lose-commit" classname="commit-after"/>
        <testcase name="lose-commit (run 2)" classname="commit-after"/>
        <testcase name="lose-commit (run 3)" classname="commit-after"/>
        <testcase name="lose-commit (run 4)" classname="commit-after"/>
        <testcase name="lose-last-replica" classname="commit-after"/>
        <testcase name="lose-last-replica (run 2)" classname="commit-after"/>
        <testcase name="lose-last-replica (run 3)" classname="commit-after"/>
        <testcase name="lose-last-replica (run 4)" classname="commit-after"/>
        <testcase name="none" classname="commit-after"/>
        <testcase name="none (run 2)" classname="commit-after"/>
        <testcase name="none (run 3)" classname="commit-after"/>
        <testcase name="none (run 4)" classname="commit-after"/>
        <testcase name="pause-follower" classname="commit-after"/>
        <testcase name="pause-follower (run 2)" classname="commit-after"/>
        <testcase name="pause-follower (run 3)" classname="commit-after"/>
        <testcase name="pause-follower (run 4)" classname="commit-after"/>
        <testcase name="pause-leader" classname="commit-after"/>
        <testcase name="pause-leader (run 2)" classname="commit-after"/>
        <testcase name="pause-leader (run 3)" classname="commit-after"/>
        <testcase name="pause-leader (run 4)" classname="commit-after"/>
        <testcase name="power-loss" classname="commit-after"/>
        <testcase name="power-loss (run 2)" classname="commit-after"/>
        <testcase name="power-loss (run 3)" classname="commit-after"/>
        <testcase name="power-loss (run 4)" classname="commit-after"/>
        <testcase name="rebalance" classname="commit-after"/>
        <testcase name="rebalance (run 2)" classname="commit-after"/>
        <testcase name="rebalance (run 3)" classname="commit-after"/>
        <testcase name="rebalance (run 4)" classname="commit-after"/>
        <testcase name="restart-all" classname="commit-after"/>
        <testcase name="restart-all (run 2)" classname="commit-after"/>
        <testcase name="restart-all (run 3)" classname="commit-after"/>
        <testcase name="restart-all (run 4)" classname="commit-after"/>
        <testcase name="stall-consumer" classname="commit-after"/>
        <testcase name="stall-consumer (run 2)" classname="commit-after"/>
        <testcase name="stall-consumer (run 3)" classname="commit-after"/>
        <testcase name="stall-consumer (run 4)" classname="commit-after"/>
        <testcase name="chaos" classname="commit-before"/>
        <testcase name="chaos (run 2)" classname="commit-before"/>
        <testcase name="chaos (run 3)" classname="commit-before"/>
        <testcase name="chaos (run 4)" classname="commit-before"/>
        <testcase name="crash-consumer" classname="commit-before"/>
        <testcase name="crash-consumer (run 2)" classname="commit-before"/>
        <testcase name="crash-consumer (run 3)" classname="commit-before"/>
        <testcase name="crash-consumer (run 4)" classname="commit-before"/>
        <testcase name="elect-stale-replica" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 2)" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 3)" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 4)" classname="commit-before"/>
        <testcase name="isolate-leader" classname="commit-before"/>
        <testcase name="isolate-leader (run 2)" classname="commit-before"/>
        <testcase name="isolate-leader (run 3)" classname="commit-before"/>
        <testcase name="isolate-leader (run 4)" classname="commit-before"/>
        <testcase name="kill-coordinator" classname="commit-before"/>
        <testcase name="kill-coordinator (run 2)" classname="commit-before"/>
        <testcase name="kill-coordinator (run 3)" classname="commit-before"/>
        <testcase name="kill-coordinator (run 4)" classname="commit-before"/>
        <testcase name="kill-leader" classname="commit-before"/>
        <testcase name="kill-leader (run 2)" classname="commit-before"/>
        <testcase name="kill-leader (run 3)" classname="commit-before"/>
        <testcase name="kill-leader (run 4)" classname="commit-before"/>
        <testcase name="lose-ack" classname="commit-before"/>
        <testcase name="lose-ack (run 2)" classname="commit-before"/>
        <testcase name="lose-ack (run 3)" classname="commit-before"/>
        <testcase name="lose-ack (run 4)" classname="commit-before"/>
        <testcase name="lose-all-but-one" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 2)" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 3)" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 4)" classname="commit-before"/>
        <testcase name="lose-commit" classname="commit-before"/>
        <testcase name="lose-commit (run 2)" classname="commit-before"/>
        <testcase name="lose-commit (run 3)" classname="commit-before"/>
        <testcase name="lose-commit (run 4)" classname="commit-before"/>
        <testcase name="lose-last-replica" classname="commit-before"/>
        <testcase name="lose-last-replica (run 2)" classname="commit-before"/>
        <testcase name="lose-last-replica (run 3)" classname="commit-before"/>
        <testcase name="lose-last-replica (run 4)" classname="commit-before"/>
        <testcase name="none" classname="commit-before"/>
        <testcase name="none (run 2)" classname="commit-before"/>
        <testcase name="none (run 3)" classname="commit-before"/>
        <testcase name="none (run 4)" classname="commit-before"/>
        <testcase name="pause-follower" classname="commit-before"/>
        <testcase name="pause-follower (run 2)" classname="commit-before"/>
        <testcase name="pause-follower (run 3)" classname="commit-before"/>
        <testcase name="pause-follower (run 4)" classname="commit-before"/>
        <testcase name="pause-leader" classname="commit-before"/>
        <testcase name="pause-leader (run 2)" classname="commit-before"/>
        <testcase name="pause-leader (run 3)" classname="commit-before"/>
        <testcase name="pause-leader (run 4)" classname="commit-before"/>
        <testcase name="power-loss" classname="commit-before"/>
        <testcase name="power-loss (run 2)" classname="commit-before"/>
        <testcase name="power-loss (run 3)" classname="commit-before"/>
        <testcase name="power-loss (run 4)" classname="commit-before"/>
        <testcase name="rebalance" classname="commit-before"/>
        <testcase name="rebalance (run 2)" classname="commit-before"/>
        <testcase name="rebalance (run 3)" classname="commit-before"/>
        <testcase name="rebalance (run 4)" classname="commit-before"/>
        <testcase name="restart-all" classname="commit-before"/>
        <testcase name="restart-all (run 2)" classname="commit-before"/>
        <testcase name="restart-all (run 3)" classname="commit-before"/>
        <testcase name="restart-all (run 4)" classname="commit-before"/>
        <testcase name="stall-consumer" classname="commit-before"/>
        <testcase name="stall-consumer (run 2)" classname="commit-before"/>
        <testcase name="stall-consumer (run 3)" classname="commit-before"/>
        <testcase name="stall-consumer (run 4)" classname="commit-before"/>
        <testcase name="chaos" classname="idempotent"/>
        <testcase name="chaos (run 2)" classname="idempotent"/>
        <testcase name="chaos (run 3)" classname="idempotent"/>
        <testcase name="chaos (run 4)" classname="idempotent"/>
        <testcase name="crash-producer" classname="idempotent"/>
        <testcase name="crash-producer (run 2)" classname="idempotent"/>
        <testcase name="crash-producer (run 3)" classname="idempotent"/>
        <testcase name="crash-producer (run 4)" classname="idempotent"/>
        <testcase name="elect-stale-replica" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 2)" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 3)" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 4)" classname="idempotent"/>
        <testcase name="fail-back" classname="idempotent"/>
        <testcase name="fail-back (run 2)" classname="idempotent"/>
        <testcase name="fail-back (run 3)" classname="idempotent"/>
        <testcase name="fail-back (run 4)" classname="idempotent"/>
        <testcase name="isolate-leader" classname="idempotent"/>
        <testcase name="isolate-leader (run 2)" classname="idempotent"/>
        <testcase name="isolate-leader (run 3)" classname="idempotent"/>
        <testcase name="isolate-leader (run 4)" classname="idempotent"/>
        <testcase name="kill-leader" classname="idempotent"/>
        <testcase name="kill-leader (run 2)" classname="idempotent"/>
        <testcase name="kill-leader (run 3)" classname="idempotent"/>
        <testcase name="kill-leader (run 4)" classname="idempotent"/>
        <testcase name="lose-ack" classname="idempotent"/>
        <testcase name="lose-ack (run 2)" classname="idempotent"/>
        <testcase name="lose-ack (run 3)" classname="idempotent"/>
        <testcase name="lose-ack (run 4)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="idempotent"/>
        <testcase name="lose-all-but-one" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 2)" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 3)" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 4)" classname="idempotent"/>
        <testcase name="lose-last-replica" classname="idempotent"/>
        <testcase name="lose-last-replica (run 2)" classname="idempotent"/>
        <testcase name="lose-last-replica (run 3)" classname="idempotent"/>
        <testcase name="lose-last-replica (run 4)" classname="idempotent"/>
        <testcase name="none" classname="idempotent"/>
        <testcase name="none (run 2)" classname="idempotent"/>
        <testcase name="none (run 3)" classname="idempotent"/>
        <testcase name="none (run 4)" classname="idempotent"/>
        <testcase name="pause-follower" classname="idempotent"/>
        <testcase name="pause-follower (run 2)" classname="idempotent"/>
        <testcase name="pause-follower (run 3)" classname="idempotent"/>
        <testcase name="pause-follower (run 4)" classname="idempotent"/>
        <testcase name="pause-leader" classname="idempotent"/>
        <testcase name="pause-leader (run 2)" classname="idempotent"/>
        <testcase name="pause-leader (run 3)" classname="idempotent"/>
        <testcase name="pause-leader (run 4)" classname="idempotent"/>
        <testcase name="power-loss" classname="idempotent"/>
        <testcase name="power-loss (run 2)" classname="idempotent"/>
        <testcase name="power-loss (run 3)" classname="idempotent"/>
        <testcase name="power-loss (run 4)" classname="idempotent"/>
        <testcase name="refuse-batch" classname="idempotent"/>
        <testcase name="refuse-batch (run 2)" classname="idempotent"/>
        <testcase name="refuse-batch (run 3)" classname="idempotent"/>
        <testcase name="refuse-batch (run 4)" classname="idempotent"/>
        <testcase name="restart-all" classname="idempotent"/>
        <testcase name="restart-all (run 2)" classname="idempotent"/>
        <testcase name="restart-all (run 3)" classname="idempotent"/>
        <testcase name="restart-all (run 4)" classname="idempotent"/>
        <testcase name="chaos" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="none" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos" classname="idempotent-resend"/>
        <testcase name="chaos (run 2)" classname="idempotent-resend"/>
        <testcase name="chaos (run 3)" classname="idempotent-resend"/>
        <testcase name="chaos (run 4)" classname="idempotent-resend"/>
        <testcase name="crash-producer" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 2)" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 3)" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 4)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 2)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 3)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 4)" classname="idempotent-resend"/>
        <testcase name="fail-back" classname="idempotent-resend"/>
        <testcase name="fail-back (run 2)" classname="idempotent-resend"/>
        <testcase name="fail-back (run 3)" classname="idempotent-resend"/>
        <testcase name="fail-back (run 4)" classname="idempotent-resend"/>
        <testcase name="isolate-leader" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 2)" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 3)" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 4)" classname="idempotent-resend"/>
        <testcase name="kill-leader" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 2)" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 3)" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-ack" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 4)" classname="idempotent-resend"/>
        <testcase name="none" classname="idempotent-resend"/>
        <testcase name="none (run 2)" classname="idempotent-resend"/>
        <testcase name="none (run 3)" classname="idempotent-resend"/>
        <testcase name="none (run 4)" classname="idempotent-resend"/>
        <testcase name="pause-follower" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 2)" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 3)" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 4)" classname="idempotent-resend"/>
        <testcase name="pause-leader" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 2)" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 3)" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 4)" classname="idempotent-resend"/>
        <testcase name="power-loss" classname="idempotent-resend"/>
        <testcase name="power-loss (run 2)" classname="idempotent-resend"/>
        <testcase name="power-loss (run 3)" classname="idempotent-resend"/>
        <testcase name="power-loss (run 4)" classname="idempotent-resend"/>
        <testcase name="refuse-batch" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 2)" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 3)" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 4)" classname="idempotent-resend"/>
        <testcase name="restart-all" classname="idempotent-resend"/>
        <testcase name="restart-all (run 2)" classname="idempotent-resend"/>
        <testcase name="restart-all (run 3)" classname="idempotent-resend"/>
        <testcase name="restart-all (run 4)" classname="idempotent-resend"/>
        <testcase name="chaos" classname="inbox-by-id"/>
        <testcase name="chaos (run 2)" classname="inbox-by-id"/>
        <testcase name="chaos (run 3)" classname="inbox-by-id"/>
        <testcase name="chaos (run 4)" classname="inbox-by-id"/>
        <testcase name="crash-consumer" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 2)" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 3)" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 4)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 2)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 3)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 4)" classname="inbox-by-id"/>
        <testcase name="isolate-leader" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 2)" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 3)" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 4)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 2)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 3)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 4)" classname="inbox-by-id"/>
        <testcase name="kill-leader" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 2)" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 3)" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-ack" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-commit" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 4)" classname="inbox-by-id"/>
        <testcase name="none" classname="inbox-by-id"/>
        <testcase name="none (run 2)" classname="inbox-by-id"/>
        <testcase name="none (run 3)" classname="inbox-by-id"/>
        <testcase name="none (run 4)" classname="inbox-by-id"/>
        <testcase name="pause-follower" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 2)" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 3)" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 4)" classname="inbox-by-id"/>
        <testcase name="pause-leader" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 2)" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 3)" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 4)" classname="inbox-by-id"/>
        <testcase name="power-loss" classname="inbox-by-id"/>
        <testcase name="power-loss (run 2)" classname="inbox-by-id"/>
        <testcase name="power-loss (run 3)" classname="inbox-by-id"/>
        <testcase name="power-loss (run 4)" classname="inbox-by-id"/>
        <testcase name="rebalance" classname="inbox-by-id"/>
        <testcase name="rebalance (run 2)" classname="inbox-by-id"/>
        <testcase name="rebalance (run 3)" classname="inbox-by-id"/>
        <testcase name="rebalance (run 4)" classname="inbox-by-id"/>
        <testcase name="restart-all" classname="inbox-by-id"/>
        <testcase name="restart-all (run 2)" classname="inbox-by-id"/>
        <testcase name="restart-all (run 3)" classname="inbox-by-id"/>
        <testcase name="restart-all (run 4)" classname="inbox-by-id"/>
        <testcase name="stall-consumer" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 2)" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 3)" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 4)" classname="inbox-by-id"/>
        <testcase name="chaos" classname="inbox-by-offset"/>
        <testcase name="chaos (run 2)" classname="inbox-by-offset"/>
        <testcase name="chaos (run 3)" classname="inbox-by-offset"/>
        <testcase name="chaos (run 4)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 2)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 3)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 4)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 2)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 3)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 4)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 2)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 3)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 4)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 2)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 3)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 4)" classname="inbox-by-offset"/>
        <testcase name="kill-leader" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 2)" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 3)" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-ack" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-commit" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 4)" classname="inbox-by-offset"/>
        <testcase name="none" classname="inbox-by-offset"/>
        <testcase name="none (run 2)" classname="inbox-by-offset"/>
        <testcase name="none (run 3)" classname="inbox-by-offset"/>
        <testcase name="none (run 4)" classname="inbox-by-offset"/>
        <testcase name="pause-follower" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 2)" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 3)" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 4)" classname="inbox-by-offset"/>
        <testcase name="pause-leader" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 2)" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 3)" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 4)" classname="inbox-by-offset"/>
        <testcase name="power-loss" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 2)" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 3)" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 4)" classname="inbox-by-offset"/>
        <testcase name="rebalance" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 2)" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 3)" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 4)" classname="inbox-by-offset"/>
        <testcase name="restart-all" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 2)" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 3)" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 4)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 2)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 3)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 4)" classname="inbox-by-offset"/>
        <testcase name="add-partitions" classname="keyed-order"/>
        <testcase name="add-partitions (run 2)" classname="keyed-order"/>
        <testcase name="add-partitions (run 3)" classname="keyed-order"/>
        <testcase name="add-partitions (run 4)" classname="keyed-order"/>
        <testcase name="chaos" classname="keyed-order"/>
        <testcase name="chaos (run 2)" classname="keyed-order"/>
        <testcase name="chaos (run 3)" classname="keyed-order"/>
        <testcase name="chaos (run 4)" classname="keyed-order"/>
        <testcase name="crash-producer" classname="keyed-order"/>
        <testcase name="crash-producer (run 2)" classname="keyed-order"/>
        <testcase name="crash-producer (run 3)" classname="keyed-order"/>
        <testcase name="crash-producer (run 4)" classname="keyed-order"/>
        <testcase name="elect-stale-replica" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 2)" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 3)" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 4)" classname="keyed-order"/>
        <testcase name="fail-back" classname="keyed-order"/>
        <testcase name="fail-back (run 2)" classname="keyed-order"/>
        <testcase name="fail-back (run 3)" classname="keyed-order"/>
        <testcase name="fail-back (run 4)" classname="keyed-order"/>
        <testcase name="isolate-leader" classname="keyed-order"/>
        <testcase name="isolate-leader (run 2)" classname="keyed-order"/>
        <testcase name="isolate-leader (run 3)" classname="keyed-order"/>
        <testcase name="isolate-leader (run 4)" classname="keyed-order"/>
        <testcase name="kill-leader" classname="keyed-order"/>
        <testcase name="kill-leader (run 2)" classname="keyed-order"/>
        <testcase name="kill-leader (run 3)" classname="keyed-order"/>
        <testcase name="kill-leader (run 4)" classname="keyed-order"/>
        <testcase name="lose-ack" classname="keyed-order"/>
        <testcase name="lose-ack (run 2)" classname="keyed-order"/>
        <testcase name="lose-ack (run 3)" classname="keyed-order"/>
        <testcase name="lose-ack (run 4)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="keyed-order"/>
        <testcase name="lose-all-but-one" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 2)" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 3)" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 4)" classname="keyed-order"/>
        <testcase name="lose-last-replica" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 2)" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 3)" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 4)" classname="keyed-order"/>
        <testcase name="none" classname="keyed-order"/>
        <testcase name="none (run 2)" classname="keyed-order"/>
        <testcase name="none (run 3)" classname="keyed-order"/>
        <testcase name="none (run 4)" classname="keyed-order"/>
        <testcase name="pause-follower" classname="keyed-order"/>
        <testcase name="pause-follower (run 2)" classname="keyed-order"/>
        <testcase name="pause-follower (run 3)" classname="keyed-order"/>
        <testcase name="pause-follower (run 4)" classname="keyed-order"/>
        <testcase name="pause-leader" classname="keyed-order"/>
        <testcase name="pause-leader (run 2)" classname="keyed-order"/>
        <testcase name="pause-leader (run 3)" classname="keyed-order"/>
        <testcase name="pause-leader (run 4)" classname="keyed-order"/>
        <testcase name="power-loss" classname="keyed-order"/>
        <testcase name="power-loss (run 2)" classname="keyed-order"/>
        <testcase name="power-loss (run 3)" classname="keyed-order"/>
        <testcase name="power-loss (run 4)" classname="keyed-order"/>
        <testcase name="refuse-batch" classname="keyed-order"/>
        <testcase name="refuse-batch (run 2)" classname="keyed-order"/>
        <testcase name="refuse-batch (run 3)" classname="keyed-order"/>
        <testcase name="refuse-batch (run 4)" classname="keyed-order"/>
        <testcase name="restart-all" classname="keyed-order"/>
        <testcase name="restart-all (run 2)" classname="keyed-order"/>
        <testcase name="restart-all (run 3)" classname="keyed-order"/>
        <testcase name="restart-all (run 4)" classname="keyed-order"/>
        <testcase name="chaos" classname="orders-inventory"/>
        <testcase name="chaos (run 2)" classname="orders-inventory"/>
        <testcase name="chaos (run 3)" classname="orders-inventory"/>
        <testcase name="chaos (run 4)" classname="orders-inventory"/>
        <testcase name="crash-producer" classname="orders-inventory"/>
        <testcase name="crash-producer (run 2)" classname="orders-inventory"/>
        <testcase name="crash-producer (run 3)" classname="orders-inventory"/>
        <testcase name="crash-producer (run 4)" classname="orders-inventory"/>
        <testcase name="delay-end-txn" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 2)" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 3)" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 4)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 2)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 3)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 4)" classname="orders-inventory"/>
        <testcase name="isolate-leader" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 2)" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 3)" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 4)" classname="orders-inventory"/>
        <testcase name="kill-coordinator" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 2)" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 3)" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 4)" classname="orders-inventory"/>
        <testcase name="kill-leader" classname="orders-inventory"/>
        <testcase name="kill-leader (run 2)" classname="orders-inventory"/>
        <testcase name="kill-leader (run 3)" classname="orders-inventory"/>
        <testcase name="kill-leader (run 4)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 2)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 3)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 4)" classname="orders-inventory"/>
        <testcase name="lose-ack" classname="orders-inventory"/>
        <testcase name="lose-ack (run 2)" classname="orders-inventory"/>
        <testcase name="lose-ack (run 3)" classname="orders-inventory"/>
        <testcase name="lose-ack (run 4)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 2)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 3)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 4)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 2)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 3)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 4)" classname="orders-inventory"/>
        <testcase name="lose-last-replica" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 2)" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 3)" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 4)" classname="orders-inventory"/>
        <testcase name="none" classname="orders-inventory"/>
        <testcase name="none (run 2)" classname="orders-inventory"/>
        <testcase name="none (run 3)" classname="orders-inventory"/>
        <testcase name="none (run 4)" classname="orders-inventory"/>
        <testcase name="pause-follower" classname="orders-inventory"/>
        <testcase name="pause-follower (run 2)" classname="orders-inventory"/>
        <testcase name="pause-follower (run 3)" classname="orders-inventory"/>
        <testcase name="pause-follower (run 4)" classname="orders-inventory"/>
        <testcase name="pause-leader" classname="orders-inventory"/>
        <testcase name="pause-leader (run 2)" classname="orders-inventory"/>
        <testcase name="pause-leader (run 3)" classname="orders-inventory"/>
        <testcase name="pause-leader (run 4)" classname="orders-inventory"/>
        <testcase name="power-loss" classname="orders-inventory"/>
        <testcase name="power-loss (run 2)" classname="orders-inventory"/>
        <testcase name="power-loss (run 3)" classname="orders-inventory"/>
        <testcase name="power-loss (run 4)" classname="orders-inventory"/>
        <testcase name="restart-all" classname="orders-inventory"/>
        <testcase name="restart-all (run 2)" classname="orders-inventory"/>
        <testcase name="restart-all (run 3)" classname="orders-inventory"/>
        <testcase name="restart-all (run 4)" classname="orders-inventory"/>
        <testcase name="stall-producer" classname="orders-inventory"/>
        <testcase name="stall-producer (run 2)" classname="orders-inventory"/>
        <testcase name="stall-producer (run 3)" classname="orders-inventory"/>
        <testcase name="stall-producer (run 4)" classname="orders-inventory"/>
        <testcase name="zombie-producer" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 2)" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 3)" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 4)" classname="orders-inventory"/>
        <testcase name="chaos" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="none" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos" classname="store-after"/>
        <testcase name="chaos (run 2)" classname="store-after"/>
        <testcase name="chaos (run 3)" classname="store-after"/>
        <testcase name="chaos (run 4)" classname="store-after"/>
        <testcase name="crash-consumer" classname="store-after"/>
        <testcase name="crash-consumer (run 2)" classname="store-after"/>
        <testcase name="crash-consumer (run 3)" classname="store-after"/>
        <testcase name="crash-consumer (run 4)" classname="store-after"/>
        <testcase name="elect-stale-replica" classname="store-after"/>
        <testcase name="elect-stale-replica (run 2)" classname="store-after"/>
        <testcase name="elect-stale-replica (run 3)" classname="store-after"/>
        <testcase name="elect-stale-replica (run 4)" classname="store-after"/>
        <testcase name="isolate-leader" classname="store-after"/>
        <testcase name="isolate-leader (run 2)" classname="store-after"/>
        <testcase name="isolate-leader (run 3)" classname="store-after"/>
        <testcase name="isolate-leader (run 4)" classname="store-after"/>
        <testcase name="kill-coordinator" classname="store-after"/>
        <testcase name="kill-coordinator (run 2)" classname="store-after"/>
        <testcase name="kill-coordinator (run 3)" classname="store-after"/>
        <testcase name="kill-coordinator (run 4)" classname="store-after"/>
        <testcase name="kill-leader" classname="store-after"/>
        <testcase name="kill-leader (run 2)" classname="store-after"/>
        <testcase name="kill-leader (run 3)" classname="store-after"/>
        <testcase name="kill-leader (run 4)" classname="store-after"/>
        <testcase name="lose-ack" classname="store-after"/>
        <testcase name="lose-ack (run 2)" classname="store-after"/>
        <testcase name="lose-ack (run 3)" classname="store-after"/>
        <testcase name="lose-ack (run 4)" classname="store-after"/>
        <testcase name="lose-all-but-one" classname="store-after"/>
        <testcase name="lose-all-but-one (run 2)" classname="store-after"/>
        <testcase name="lose-all-but-one (run 3)" classname="store-after"/>
        <testcase name="lose-all-but-one (run 4)" classname="store-after"/>
        <testcase name="lose-commit" classname="store-after"/>
        <testcase name="lose-commit (run 2)" classname="store-after"/>
        <testcase name="lose-commit (run 3)" classname="store-after"/>
        <testcase name="lose-commit (run 4)" classname="store-after"/>
        <testcase name="lose-last-replica" classname="store-after"/>
        <testcase name="lose-last-replica (run 2)" classname="store-after"/>
        <testcase name="lose-last-replica (run 3)" classname="store-after"/>
        <testcase name="lose-last-replica (run 4)" classname="store-after"/>
        <testcase name="none" classname="store-after"/>
        <testcase name="none (run 2)" classname="store-after"/>
        <testcase name="none (run 3)" classname="store-after"/>
        <testcase name="none (run 4)" classname="store-after"/>
        <testcase name="pause-follower" classname="store-after"/>
        <testcase name="pause-follower (run 2)" classname="store-after"/>
        <testcase name="pause-follower (run 3)" classname="store-after"/>
        <testcase name="pause-follower (run 4)" classname="store-after"/>
        <testcase name="pause-leader" classname="store-after"/>
        <testcase name="pause-leader (run 2)" classname="store-after"/>
        <testcase name="pause-leader (run 3)" classname="store-after"/>
        <testcase name="pause-leader (run 4)" classname="store-after"/>
        <testcase name="power-loss" classname="store-after"/>
        <testcase name="power-loss (run 2)" classname="store-after"/>
        <testcase name="power-loss (run 3)" classname="store-after"/>
        <testcase name="power-loss (run 4)" classname="store-after"/>
        <testcase name="rebalance" classname="store-after"/>
        <testcase name="rebalance (run 2)" classname="store-after"/>
        <testcase name="rebalance (run 3)" classname="store-after"/>
        <testcase name="rebalance (run 4)" classname="store-after"/>
        <testcase name="restart-all" classname="store-after"/>
        <testcase name="restart-all (run 2)" classname="store-after"/>
        <testcase name="restart-all (run 3)" classname="store-after"/>
        <testcase name="restart-all (run 4)" classname="store-after"/>
        <testcase name="stall-consumer" classname="store-after"/>
        <testcase name="stall-consumer (run 2)" classname="store-after"/>
        <testcase name="stall-consumer (run 3)" classname="store-after"/>
        <testcase name="stall-consumer (run 4)" classname="store-after"/>
        <testcase name="chaos" classname="transaction-mix"/>
        <testcase name="chaos (run 2)" classname="transaction-mix"/>
        <testcase name="chaos (run 3)" classname="transaction-mix"/>
        <testcase name="chaos (run 4)" classname="transaction-mix"/>
        <testcase name="crash-producer" classname="transaction-mix"/>
        <testcase name="crash-producer (run 2)" classname="transaction-mix"/>
        <testcase name="crash-producer (run 3)" classname="transaction-mix"/>
        <testcase name="crash-producer (run 4)" classname="transaction-mix"/>
        <testcase name="delay-end-txn" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 2)" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 3)" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 4)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 2)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 3)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 4)" classname="transaction-mix"/>
        <testcase name="isolate-leader" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 2)" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 3)" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 4)" classname="transaction-mix"/>
        <testcase name="kill-coordinator" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 2)" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 3)" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 4)" classname="transaction-mix"/>
        <testcase name="kill-leader" classname="transaction-mix"/>
        <testcase name="kill-leader (run 2)" classname="transaction-mix"/>
        <testcase name="kill-leader (run 3)" classname="transaction-mix"/>
        <testcase name="kill-leader (run 4)" classname="transaction-mix"/>
        <testcase name="lose-ack" classname="transaction-mix"/>
        <testcase name="lose-ack (run 2)" classname="transaction-mix"/>
        <testcase name="lose-ack (run 3)" classname="transaction-mix"/>
        <testcase name="lose-ack (run 4)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 2)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 3)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 4)" classname="transaction-mix"/>
        <testcase name="lose-last-replica" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 2)" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 3)" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 4)" classname="transaction-mix"/>
        <testcase name="none" classname="transaction-mix"/>
        <testcase name="none (run 2)" classname="transaction-mix"/>
        <testcase name="none (run 3)" classname="transaction-mix"/>
        <testcase name="none (run 4)" classname="transaction-mix"/>
        <testcase name="pause-follower" classname="transaction-mix"/>
        <testcase name="pause-follower (run 2)" classname="transaction-mix"/>
        <testcase name="pause-follower (run 3)" classname="transaction-mix"/>
        <testcase name="pause-follower (run 4)" classname="transaction-mix"/>
        <testcase name="pause-leader" classname="transaction-mix"/>
        <testcase name="pause-leader (run 2)" classname="transaction-mix"/>
        <testcase name="pause-leader (run 3)" classname="transaction-mix"/>
        <testcase name="pause-leader (run 4)" classname="transaction-mix"/>
        <testcase name="power-loss" classname="transaction-mix"/>
        <testcase name="power-loss (run 2)" classname="transaction-mix"/>
        <testcase name="power-loss (run 3)" classname="transaction-mix"/>
        <testcase name="power-loss (run 4)" classname="transaction-mix"/>
        <testcase name="restart-all" classname="transaction-mix"/>
        <testcase name="restart-all (run 2)" classname="transaction-mix"/>
        <testcase name="restart-all (run 3)" classname="transaction-mix">
            <failure message="live was promised, and broke: 2 stuck transactions; promised, and unknown: exactly-once, atomic, isolated and consistent; the final read is incomplete: a transaction is still open at offset 5 of partition 0 of ackaudit-transaction-mix-restart-all-0f7cc902; the last client error was mixer-1: INVALID_TXN_STATE: Failed to end transaction: Broker: Producer attempted a transactional operation in an invalid state; a transaction is still open at offset 5 of partition 0">stuck-transaction: transaction 9 was committed, yet record 15 at offset 5 of partition 0 still has no marker, and read_committed consumers cannot pass offset 5; a partition had no leader at the time, and Kafka 4.4 then skips its marker and lets the next one decide (KAFKA-20734)
stuck-transaction: transaction 7 was committed, yet record 11 at offset 7 of partition 1 still has no marker, and read_committed consumers cannot pass offset 7; a partition had no leader at the time, and Kafka 4.4 then skips its marker and lets the next one decide (KAFKA-20734)
rerun: ackaudit run --workload transaction-mix --nemesis restart-all --target docker --image ackaudit-kafka:4.4.0 --seed 319538</failure>
        </testcase>
        <testcase name="restart-all (run 4)" classname="transaction-mix"/>
        <testcase name="stall-producer" classname="transaction-mix"/>
        <testcase name="stall-producer (run 2)" classname="transaction-mix"/>
        <testcase name="stall-producer (run 3)" classname="transaction-mix"/>
        <testcase name="stall-producer (run 4)" classname="transaction-mix"/>
        <testcase name="zombie-producer" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 2)" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 3)" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 4)" classname="transaction-mix"/>
        <testcase name="chaos" classname="transform"/>
        <testcase name="chaos (run 2)" classname="transform"/>
        <testcase name="chaos (run 3)" classname="transform"/>
        <testcase name="chaos (run 4)" classname="transform"/>
        <testcase name="crash-consumer" classname="transform"/>
        <testcase name="crash-consumer (run 2)" classname="transform"/>
        <testcase name="crash-consumer (run 3)" classname="transform"/>
        <testcase name="crash-consumer (run 4)" classname="transform"/>
        <testcase name="crash-producer" classname="transform"/>
        <testcase name="crash-producer (run 2)" classname="transform"/>
        <testcase name="crash-producer (run 3)" classname="transform"/>
        <testcase name="crash-producer (run 4)" classname="transform"/>
        <testcase name="delay-end-txn" classname="transform"/>
        <testcase name="delay-end-txn (run 2)" classname="transform"/>
        <testcase name="delay-end-txn (run 3)" classname="transform"/>
        <testcase name="delay-end-txn (run 4)" classname="transform"/>
        <testcase name="elect-stale-replica" classname="transform"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform"/>
        <testcase name="isolate-leader" classname="transform"/>
        <testcase name="isolate-leader (run 2)" classname="transform"/>
        <testcase name="isolate-leader (run 3)" classname="transform"/>
        <testcase name="isolate-leader (run 4)" classname="transform"/>
        <testcase name="kill-coordinator" classname="transform"/>
        <testcase name="kill-coordinator (run 2)" classname="transform"/>
        <testcase name="kill-coordinator (run 3)" classname="transform"/>
        <testcase name="kill-coordinator (run 4)" classname="transform"/>
        <testcase name="kill-leader" classname="transform"/>
        <testcase name="kill-leader (run 2)" classname="transform"/>
        <testcase name="kill-leader (run 3)" classname="transform"/>
        <testcase name="kill-leader (run 4)" classname="transform"/>
        <testcase name="lose-ack" classname="transform"/>
        <testcase name="lose-ack (run 2)" classname="transform"/>
        <testcase name="lose-ack (run 3)" classname="transform"/>
        <testcase name="lose-ack (run 4)" classname="transform"/>
        <testcase name="lose-all-but-one" classname="transform"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform"/>
        <testcase name="lose-commit" classname="transform"/>
        <testcase name="lose-commit (run 2)" classname="transform"/>
        <testcase name="lose-commit (run 3)" classname="transform"/>
        <testcase name="lose-commit (run 4)" classname="transform"/>
        <testcase name="lose-last-replica" classname="transform"/>
        <testcase name="lose-last-replica (run 2)" classname="transform"/>
        <testcase name="lose-last-replica (run 3)" classname="transform"/>
        <testcase name="lose-last-replica (run 4)" classname="transform"/>
        <testcase name="none" classname="transform"/>
        <testcase name="none (run 2)" classname="transform"/>
        <testcase name="none (run 3)" classname="transform"/>
        <testcase name="none (run 4)" classname="transform"/>
        <testcase name="pause-follower" classname="transform"/>
        <testcase name="pause-follower (run 2)" classname="transform"/>
        <testcase name="pause-follower (run 3)" classname="transform"/>
        <testcase name="pause-follower (run 4)" classname="transform"/>
        <testcase name="pause-leader" classname="transform"/>
        <testcase name="pause-leader (run 2)" classname="transform"/>
        <testcase name="pause-leader (run 3)" classname="transform"/>
        <testcase name="pause-leader (run 4)" classname="transform"/>
        <testcase name="power-loss" classname="transform"/>
        <testcase name="power-loss (run 2)" classname="transform"/>
        <testcase name="power-loss (run 3)" classname="transform"/>
        <testcase name="power-loss (run 4)" classname="transform"/>
        <testcase name="rebalance" classname="transform"/>
        <testcase name="rebalance (run 2)" classname="transform"/>
        <testcase name="rebalance (run 3)" classname="transform"/>
        <testcase name="rebalance (run 4)" classname="transform"/>
        <testcase name="restart-all" classname="transform"/>
        <testcase name="restart-all (run 2)" classname="transform"/>
        <testcase name="restart-all (run 3)" classname="transform"/>
        <testcase name="restart-all (run 4)" classname="transform"/>
        <testcase name="stall-consumer" classname="transform"/>
        <testcase name="stall-consumer (run 2)" classname="transform"/>
        <testcase name="stall-consumer (run 3)" classname="transform"/>
        <testcase name="stall-consumer (run 4)" classname="transform"/>
        <testcase name="stall-producer" classname="transform"/>
        <testcase name="stall-producer (run 2)" classname="transform"/>
        <testcase name="stall-producer (run 3)" classname="transform"/>
        <testcase name="stall-producer (run 4)" classname="transform"/>
        <testcase name="zombie-producer" classname="transform"/>
        <testcase name="zombie-producer (run 2)" classname="transform"/>
        <testcase name="zombie-producer (run 3)" classname="transform"/>
        <testcase name="zombie-producer (run 4)" classname="transform"/>
        <testcase name="chaos" classname="transform-no-rewind"/>
        <testcase name="chaos (run 2)" classname="transform-no-rewind"/>
        <testcase name="chaos (run 3)" classname="transform-no-rewind"/>
        <testcase name="chaos (run 4)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 2)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 3)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 4)" classname="transform-no-rewind"/>
        <testcase name="crash-producer" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 2)" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 3)" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 4)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 2)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 3)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 4)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 2)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 3)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 4)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 2)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 3)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 4)" classname="transform-no-rewind"/>
        <testcase name="kill-leader" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 2)" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 3)" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-ack" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-commit" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 4)" classname="transform-no-rewind"/>
        <testcase name="none" classname="transform-no-rewind"/>
        <testcase name="none (run 2)" classname="transform-no-rewind"/>
        <testcase name="none (run 3)" classname="transform-no-rewind"/>
        <testcase name="none (run 4)" classname="transform-no-rewind"/>
        <testcase name="pause-follower" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 2)" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 3)" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 4)" classname="transform-no-rewind"/>
        <testcase name="pause-leader" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 2)" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 3)" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 4)" classname="transform-no-rewind"/>
        <testcase name="power-loss" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 2)" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 3)" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 4)" classname="transform-no-rewind"/>
        <testcase name="rebalance" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 2)" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 3)" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 4)" classname="transform-no-rewind"/>
        <testcase name="restart-all" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 2)" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 3)" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 4)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 2)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 3)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 4)" classname="transform-no-rewind"/>
        <testcase name="stall-producer" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 2)" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 3)" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 4)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 2)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 3)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 4)" classname="transform-no-rewind"/>
        <testcase name="chaos" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 2)" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 3)" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 4)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 2)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 3)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 4)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 2)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 3)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 4)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 2)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 3)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 4)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 2)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 3)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 4)" classname="transform-offsets-outside"/>
        <testcase name="none" classname="transform-offsets-outside"/>
        <testcase name="none (run 2)" classname="transform-offsets-outside"/>
        <testcase name="none (run 3)" classname="transform-offsets-outside"/>
        <testcase name="none (run 4)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 2)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 3)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 4)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 2)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 3)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 4)" classname="transform-offsets-outside"/>
        <testcase name="power-loss" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 2)" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 3)" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 4)" classname="transform-offsets-outside"/>
        <testcase name="rebalance" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 2)" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 3)" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 4)" classname="transform-offsets-outside"/>
        <testcase name="restart-all" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 2)" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 3)" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 4)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="chaos" classname="transform-tutorial"/>
        <testcase name="chaos (run 2)" classname="transform-tutorial"/>
        <testcase name="chaos (run 3)" classname="transform-tutorial"/>
        <testcase name="chaos (run 4)" classname="transform-tutorial"/>
        <testcase name="crash-consumer" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 2)" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 3)" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 4)" classname="transform-tutorial"/>
        <testcase name="crash-producer" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 2)" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 3)" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 4)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 2)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 3)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 4)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform-tutorial"/>
        <testcase name="isolate-leader" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 2)" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 3)" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 4)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 2)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 3)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 4)" classname="transform-tutorial"/>
        <testcase name="kill-leader" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 2)" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 3)" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-ack" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-commit" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 4)" classname="transform-tutorial"/>
        <testcase name="none" classname="transform-tutorial"/>
        <testcase name="none (run 2)" classname="transform-tutorial"/>
        <testcase name="none (run 3)" classname="transform-tutorial"/>
        <testcase name="none (run 4)" classname="transform-tutorial"/>
        <testcase name="pause-follower" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 2)" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 3)" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 4)" classname="transform-tutorial"/>
        <testcase name="pause-leader" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 2)" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 3)" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 4)" classname="transform-tutorial"/>
        <testcase name="power-loss" classname="transform-tutorial"/>
        <testcase name="power-loss (run 2)" classname="transform-tutorial"/>
        <testcase name="power-loss (run 3)" classname="transform-tutorial"/>
        <testcase name="power-loss (run 4)" classname="transform-tutorial"/>
        <testcase name="rebalance" classname="transform-tutorial"/>
        <testcase name="rebalance (run 2)" classname="transform-tutorial"/>
        <testcase name="rebalance (run 3)" classname="transform-tutorial"/>
        <testcase name="rebalance (run 4)" classname="transform-tutorial"/>
        <testcase name="restart-all" classname="transform-tutorial"/>
        <testcase name="restart-all (run 2)" classname="transform-tutorial"/>
        <testcase name="restart-all (run 3)" classname="transform-tutorial"/>
        <testcase name="restart-all (run 4)" classname="transform-tutorial"/>
        <testcase name="stall-consumer" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 2)" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 3)" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 4)" classname="transform-tutorial"/>
        <testcase name="stall-producer" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 2)" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 3)" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 4)" classname="transform-tutorial"/>
        <testcase name="zombie-producer" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 2)" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 3)" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 4)" classname="transform-tutorial"/>
    </testsuite>
    <testsuite name="Kafka 4.4.0, no eligible leader replicas" tests="424" skipped="0" errors="0" failures="20">
        <testcase name="chaos" classname="acks-0"/>
        <testcase name="elect-stale-replica" classname="acks-0"/>
        <testcase name="fail-back" classname="acks-0"/>
        <testcase name="isolate-leader" classname="acks-0"/>
        <testcase name="kill-leader" classname="acks-0"/>
        <testcase name="lose-all-but-one" classname="acks-0"/>
        <testcase name="lose-last-replica" classname="acks-0"/>
        <testcase name="none" classname="acks-0"/>
        <testcase name="pause-follower" classname="acks-0"/>
        <testcase name="pause-leader" classname="acks-0"/>
        <testcase name="power-loss" classname="acks-0"/>
        <testcase name="restart-all" classname="acks-0"/>
        <testcase name="chaos" classname="acks-1"/>
        <testcase name="crash-producer" classname="acks-1"/>
        <testcase name="elect-stale-replica" classname="acks-1"/>
        <testcase name="fail-back" classname="acks-1"/>
        <testcase name="isolate-leader" classname="acks-1"/>
        <testcase name="kill-leader" classname="acks-1"/>
        <testcase name="lose-ack" classname="acks-1"/>
        <testcase name="lose-all-but-one" classname="acks-1"/>
        <testcase name="lose-last-replica" classname="acks-1"/>
        <testcase name="none" classname="acks-1"/>
        <testcase name="pause-follower" classname="acks-1"/>
        <testcase name="pause-leader" classname="acks-1"/>
        <testcase name="power-loss" classname="acks-1"/>
        <testcase name="restart-all" classname="acks-1"/>
        <testcase name="chaos" classname="acks-1-no-retries"/>
        <testcase name="crash-producer" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-1-no-retries"/>
        <testcase name="fail-back" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader" classname="acks-1-no-retries"/>
        <testcase name="kill-leader" classname="acks-1-no-retries"/>
        <testcase name="lose-ack" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-1-no-retries"/>
        <testcase name="none" classname="acks-1-no-retries"/>
        <testcase name="pause-follower" classname="acks-1-no-retries"/>
        <testcase name="pause-leader" classname="acks-1-no-retries"/>
        <testcase name="power-loss" classname="acks-1-no-retries"/>
        <testcase name="restart-all" classname="acks-1-no-retries"/>
        <testcase name="chaos" classname="acks-all"/>
        <testcase name="crash-producer" classname="acks-all"/>
        <testcase name="elect-stale-replica" classname="acks-all"/>
        <testcase name="fail-back" classname="acks-all"/>
        <testcase name="isolate-leader" classname="acks-all"/>
        <testcase name="kill-leader" classname="acks-all"/>
        <testcase name="lose-ack" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all"/>
        <testcase name="lose-all-but-one" classname="acks-all"/>
        <testcase name="lose-last-replica" classname="acks-all">
            <failure message="at-least-once was promised, and broke: 362 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 513
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 363
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 364
duplicate: record 363 is in the log 3 times, first at offsets 1 and 170 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 364 is in the log 3 times, first at offsets 2 and 171 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 365 is in the log 3 times, first at offsets 3 and 172 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
reordered-send: producer-1 (process 1) sent record 363 before record 513, yet record 513 is at offset 0 of partition 0 and record 363 first appears at offset 1; a node was paused while it was in flight
reordered-send: producer-1 (process 1) sent record 364 before record 513, yet record 513 is at offset 0 of partition 0 and record 364 first appears at offset 2; a node was paused while it was in flight
reordered-send: producer-1 (process 1) sent record 365 before record 513, yet record 513 is at offset 0 of partition 0 and record 365 first appears at offset 3; a node was paused while it was in flight
rerun: ackaudit run --workload acks-all --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="acks-all"/>
        <testcase name="pause-follower" classname="acks-all"/>
        <testcase name="pause-leader" classname="acks-all"/>
        <testcase name="power-loss" classname="acks-all"/>
        <testcase name="refuse-batch" classname="acks-all"/>
        <testcase name="restart-all" classname="acks-all"/>
        <testcase name="chaos" classname="acks-all-fsync"/>
        <testcase name="crash-producer" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica" classname="acks-all-fsync"/>
        <testcase name="fail-back" classname="acks-all-fsync"/>
        <testcase name="isolate-leader" classname="acks-all-fsync"/>
        <testcase name="kill-leader" classname="acks-all-fsync"/>
        <testcase name="lose-ack" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica" classname="acks-all-fsync">
            <failure message="at-least-once was promised, and broke: 363 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 512
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 364
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 365
duplicate: record 364 is in the log twice, at offsets 1 and 168 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 365 is in the log twice, at offsets 2 and 169 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 366 is in the log twice, at offsets 3 and 170 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
reordered-send: producer-1 (process 1) sent record 364 before record 512, yet record 512 is at offset 0 of partition 0 and record 364 first appears at offset 1; a node was paused while it was in flight
reordered-send: producer-1 (process 1) sent record 365 before record 512, yet record 512 is at offset 0 of partition 0 and record 365 first appears at offset 2; a node was paused while it was in flight
reordered-send: producer-1 (process 1) sent record 366 before record 512, yet record 512 is at offset 0 of partition 0 and record 366 first appears at offset 3; a node was paused while it was in flight
rerun: ackaudit run --workload acks-all-fsync --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="acks-all-fsync"/>
        <testcase name="pause-follower" classname="acks-all-fsync"/>
        <testcase name="pause-leader" classname="acks-all-fsync"/>
        <testcase name="power-loss" classname="acks-all-fsync"/>
        <testcase name="refuse-batch" classname="acks-all-fsync"/>
        <testcase name="restart-all" classname="acks-all-fsync"/>
        <testcase name="chaos" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica" classname="acks-all-min-isr-1"/>
        <testcase name="none" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all" classname="acks-all-min-isr-1"/>
        <testcase name="chaos" classname="acks-all-no-retries"/>
        <testcase name="crash-producer" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-all-no-retries"/>
        <testcase name="fail-back" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader" classname="acks-all-no-retries"/>
        <testcase name="kill-leader" classname="acks-all-no-retries"/>
        <testcase name="lose-ack" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-all-no-retries">
            <failure message="at-least-once was promised, and broke: 58 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 531
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 532
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 533
reordered-send: producer-1 (process 1) sent record 517 before record 533, yet record 533 is at offset 2 of partition 0 and record 517 first appears at offset 3
reordered-send: producer-1 (process 1) sent record 518 before record 533, yet record 533 is at offset 2 of partition 0 and record 518 first appears at offset 4
reordered-send: producer-1 (process 1) sent record 519 before record 533, yet record 533 is at offset 2 of partition 0 and record 519 first appears at offset 5
rerun: ackaudit run --workload acks-all-no-retries --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="acks-all-no-retries"/>
        <testcase name="pause-follower" classname="acks-all-no-retries"/>
        <testcase name="pause-leader" classname="acks-all-no-retries"/>
        <testcase name="power-loss" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch" classname="acks-all-no-retries"/>
        <testcase name="restart-all" classname="acks-all-no-retries"/>
        <testcase name="chaos" classname="acks-all-unclean"/>
        <testcase name="crash-producer" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica" classname="acks-all-unclean"/>
        <testcase name="fail-back" classname="acks-all-unclean"/>
        <testcase name="isolate-leader" classname="acks-all-unclean"/>
        <testcase name="kill-leader" classname="acks-all-unclean"/>
        <testcase name="lose-ack" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica" classname="acks-all-unclean"/>
        <testcase name="none" classname="acks-all-unclean"/>
        <testcase name="pause-follower" classname="acks-all-unclean"/>
        <testcase name="pause-leader" classname="acks-all-unclean"/>
        <testcase name="power-loss" classname="acks-all-unclean"/>
        <testcase name="refuse-batch" classname="acks-all-unclean"/>
        <testcase name="restart-all" classname="acks-all-unclean"/>
        <testcase name="chaos" classname="auto-commit"/>
        <testcase name="crash-consumer" classname="auto-commit"/>
        <testcase name="elect-stale-replica" classname="auto-commit"/>
        <testcase name="isolate-leader" classname="auto-commit"/>
        <testcase name="kill-coordinator" classname="auto-commit"/>
        <testcase name="kill-leader" classname="auto-commit"/>
        <testcase name="lose-ack" classname="auto-commit"/>
        <testcase name="lose-all-but-one" classname="auto-commit"/>
        <testcase name="lose-commit" classname="auto-commit"/>
        <testcase name="lose-last-replica" classname="auto-commit">
            <failure message="consistent was promised, and broke: 219 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 1) read it, and record 355 when consumer-1 (process 1) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 1) read it, and record 358 when consumer-1 (process 1) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 1) read it, and record 361 when consumer-1 (process 1) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 by broker 1, which later lost its disk; offset 0 now holds record 355; the application had handled it
lost-write: record 2 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk; offset 0 now holds record 359; the application had handled it
lost-write: record 3 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 366; the application had handled it
rerun: ackaudit run --workload auto-commit --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="auto-commit"/>
        <testcase name="pause-follower" classname="auto-commit"/>
        <testcase name="pause-leader" classname="auto-commit"/>
        <testcase name="power-loss" classname="auto-commit"/>
        <testcase name="rebalance" classname="auto-commit"/>
        <testcase name="restart-all" classname="auto-commit"/>
        <testcase name="stall-consumer" classname="auto-commit"/>
        <testcase name="chaos" classname="commit-after"/>
        <testcase name="crash-consumer" classname="commit-after"/>
        <testcase name="elect-stale-replica" classname="commit-after"/>
        <testcase name="isolate-leader" classname="commit-after"/>
        <testcase name="kill-coordinator" classname="commit-after"/>
        <testcase name="kill-leader" classname="commit-after"/>
        <testcase name="lose-ack" classname="commit-after"/>
        <testcase name="lose-all-but-one" classname="commit-after"/>
        <testcase name="lose-commit" classname="commit-after"/>
        <testcase name="lose-last-replica" classname="commit-after">
            <failure message="at-least-once was promised, and broke: 358 lost; consistent was promised, and broke: 131 at inconsistent offsets">lost-write: record 85 was acknowledged at offset 28 of partition 1 by broker 1, which later lost its disk; offset 28 now holds record 451
lost-write: record 88 was acknowledged at offset 29 of partition 1 by broker 1, which later lost its disk; offset 29 now holds record 454
lost-write: record 91 was acknowledged at offset 30 of partition 1 by broker 1, which later lost its disk; offset 30 now holds record 457
inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 367 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 370 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 373 when consumer-1 (process 2) read it
rerun: ackaudit run --workload commit-after --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="commit-after"/>
        <testcase name="pause-follower" classname="commit-after"/>
        <testcase name="pause-leader" classname="commit-after"/>
        <testcase name="power-loss" classname="commit-after"/>
        <testcase name="rebalance" classname="commit-after"/>
        <testcase name="restart-all" classname="commit-after"/>
        <testcase name="stall-consumer" classname="commit-after"/>
        <testcase name="chaos" classname="commit-before"/>
        <testcase name="crash-consumer" classname="commit-before"/>
        <testcase name="elect-stale-replica" classname="commit-before"/>
        <testcase name="isolate-leader" classname="commit-before"/>
        <testcase name="kill-coordinator" classname="commit-before"/>
        <testcase name="kill-leader" classname="commit-before"/>
        <testcase name="lose-ack" classname="commit-before"/>
        <testcase name="lose-all-but-one" classname="commit-before"/>
        <testcase name="lose-commit" classname="commit-before"/>
        <testcase name="lose-last-replica" classname="commit-before">
            <failure message="consistent was promised, and broke: 134 at inconsistent offsets; live was promised, and broke: 1 stalled; promised, and unknown: at-most-once; no records were shown to flow after healing: waited 33s 500ms for effects after healing; the last client error was consumer-2: Message consumption error: AutoOffsetReset (Local: No offset to automatically reset to)">inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 364 when control-1 (process 230) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 367 when control-1 (process 230) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 370 when control-1 (process 230) read it
stalled: after healing, a fresh client made progress and the application none: waited 33s 500ms for effects after healing
lost-write: record 93 was acknowledged at offset 30 of partition 0 by broker 1, which later lost its disk; offset 30 now holds record 447
lost-write: record 96 was acknowledged at offset 31 of partition 0 by broker 1, which later lost its disk; offset 31 now holds record 450
lost-write: record 99 was acknowledged at offset 32 of partition 0 by broker 1, which later lost its disk; offset 32 now holds record 453
rerun: ackaudit run --workload commit-before --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="commit-before"/>
        <testcase name="pause-follower" classname="commit-before"/>
        <testcase name="pause-leader" classname="commit-before"/>
        <testcase name="power-loss" classname="commit-before"/>
        <testcase name="rebalance" classname="commit-before"/>
        <testcase name="restart-all" classname="commit-before"/>
        <testcase name="stall-consumer" classname="commit-before"/>
        <testcase name="chaos" classname="idempotent"/>
        <testcase name="crash-producer" classname="idempotent"/>
        <testcase name="elect-stale-replica" classname="idempotent"/>
        <testcase name="fail-back" classname="idempotent"/>
        <testcase name="isolate-leader" classname="idempotent"/>
        <testcase name="kill-leader" classname="idempotent"/>
        <testcase name="lose-ack" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent"/>
        <testcase name="lose-all-but-one" classname="idempotent"/>
        <testcase name="lose-last-replica" classname="idempotent">
            <failure message="at-least-once was promised, and broke: 180 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 181
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 182
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 183
rerun: ackaudit run --workload idempotent --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="idempotent"/>
        <testcase name="pause-follower" classname="idempotent"/>
        <testcase name="pause-leader" classname="idempotent"/>
        <testcase name="power-loss" classname="idempotent"/>
        <testcase name="refuse-batch" classname="idempotent"/>
        <testcase name="restart-all" classname="idempotent"/>
        <testcase name="chaos" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica" classname="idempotent-one-in-flight">
            <failure message="at-least-once was promised, and broke: 369 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 370
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 371
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 372
rerun: ackaudit run --workload idempotent-one-in-flight --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all" classname="idempotent-one-in-flight"/>
        <testcase name="chaos" classname="idempotent-resend"/>
        <testcase name="crash-producer" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica" classname="idempotent-resend"/>
        <testcase name="fail-back" classname="idempotent-resend"/>
        <testcase name="isolate-leader" classname="idempotent-resend"/>
        <testcase name="kill-leader" classname="idempotent-resend"/>
        <testcase name="lose-ack" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one" classname="idempotent-resend"/>
        <testcase name="lose-last-replica" classname="idempotent-resend">
            <failure message="at-least-once was promised, and broke: 369 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 370
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 371
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 372
rerun: ackaudit run --workload idempotent-resend --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="idempotent-resend"/>
        <testcase name="pause-follower" classname="idempotent-resend"/>
        <testcase name="pause-leader" classname="idempotent-resend"/>
        <testcase name="power-loss" classname="idempotent-resend"/>
        <testcase name="refuse-batch" classname="idempotent-resend"/>
        <testcase name="restart-all" classname="idempotent-resend"/>
        <testcase name="chaos" classname="inbox-by-id"/>
        <testcase name="crash-consumer" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica" classname="inbox-by-id"/>
        <testcase name="isolate-leader" classname="inbox-by-id"/>
        <testcase name="kill-coordinator" classname="inbox-by-id"/>
        <testcase name="kill-leader" classname="inbox-by-id"/>
        <testcase name="lose-ack" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one" classname="inbox-by-id"/>
        <testcase name="lose-commit" classname="inbox-by-id"/>
        <testcase name="lose-last-replica" classname="inbox-by-id">
            <failure message="at-least-once was promised, and broke: 358 lost; consistent was promised, and broke: 130 at inconsistent offsets">lost-write: record 84 was acknowledged at offset 27 of partition 0 by broker 1, which later lost its disk; offset 27 now holds record 441
lost-write: record 87 was acknowledged at offset 28 of partition 0 by broker 1, which later lost its disk; offset 28 now holds record 444
lost-write: record 90 was acknowledged at offset 29 of partition 0 by broker 1, which later lost its disk; offset 29 now holds record 447
inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 367 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 370 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 373 when consumer-1 (process 2) read it
rerun: ackaudit run --workload inbox-by-id --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="inbox-by-id"/>
        <testcase name="pause-follower" classname="inbox-by-id"/>
        <testcase name="pause-leader" classname="inbox-by-id"/>
        <testcase name="power-loss" classname="inbox-by-id"/>
        <testcase name="rebalance" classname="inbox-by-id"/>
        <testcase name="restart-all" classname="inbox-by-id"/>
        <testcase name="stall-consumer" classname="inbox-by-id"/>
        <testcase name="chaos" classname="inbox-by-offset"/>
        <testcase name="crash-consumer" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica" classname="inbox-by-offset"/>
        <testcase name="isolate-leader" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator" classname="inbox-by-offset"/>
        <testcase name="kill-leader" classname="inbox-by-offset"/>
        <testcase name="lose-ack" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one" classname="inbox-by-offset"/>
        <testcase name="lose-commit" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica" classname="inbox-by-offset">
            <failure message="at-least-once was promised, and broke: 355 lost, 130 skipped; consistent was promised, and broke: 130 at inconsistent offsets">lost-write: record 81 was acknowledged at offset 26 of partition 0 by broker 1, which later lost its disk; offset 26 now holds record 441
lost-write: record 84 was acknowledged at offset 27 of partition 0 by broker 1, which later lost its disk; offset 27 now holds record 444
lost-write: record 87 was acknowledged at offset 28 of partition 0 by broker 1, which later lost its disk; offset 28 now holds record 447
unprocessed: record 352, at offset 0 of partition 1, has no effect, though the group has moved on to offset 82; the consumer committed offset 1 ahead of the effect
unprocessed: record 355, at offset 1 of partition 1, has no effect, though the group has moved on to offset 82; the consumer committed offset 2 ahead of the effect
unprocessed: record 356, at offset 0 of partition 2, has no effect, though the group has moved on to offset 81; the consumer committed offset 1 ahead of the effect
inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 352 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 355 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 358 when consumer-1 (process 2) read it
rerun: ackaudit run --workload inbox-by-offset --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="inbox-by-offset"/>
        <testcase name="pause-follower" classname="inbox-by-offset"/>
        <testcase name="pause-leader" classname="inbox-by-offset"/>
        <testcase name="power-loss" classname="inbox-by-offset"/>
        <testcase name="rebalance" classname="inbox-by-offset"/>
        <testcase name="restart-all" classname="inbox-by-offset"/>
        <testcase name="stall-consumer" classname="inbox-by-offset"/>
        <testcase name="add-partitions" classname="keyed-order"/>
        <testcase name="chaos" classname="keyed-order"/>
        <testcase name="crash-producer" classname="keyed-order"/>
        <testcase name="elect-stale-replica" classname="keyed-order"/>
        <testcase name="fail-back" classname="keyed-order"/>
        <testcase name="isolate-leader" classname="keyed-order"/>
        <testcase name="kill-leader" classname="keyed-order"/>
        <testcase name="lose-ack" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse" classname="keyed-order"/>
        <testcase name="lose-all-but-one" classname="keyed-order"/>
        <testcase name="lose-last-replica" classname="keyed-order">
            <failure message="at-least-once was promised, and broke: 357 lost; consistent was promised, and broke: 239 at inconsistent offsets, 3 polled backwards">lost-write: record 1 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk; offset 0 now holds record 366
lost-write: record 2 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 353
lost-write: record 3 was acknowledged at offset 1 of partition 2 by broker 1, which later lost its disk; offset 1 now holds record 367
inconsistent-offsets: offset 0 of partition 0 held record 2 when reader-1 (process 2) read it, and record 353 when reader-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 0 held record 5 when reader-1 (process 2) read it, and record 356 when reader-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 0 held record 8 when reader-1 (process 2) read it, and record 358 when reader-1 (process 2) read it
nonmonotonic-poll: reader-1 (process 2) was due to read offset 146 of partition 0, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 59 of partition 1, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 152 of partition 2, and went back to offset 0 with no seek or rebalance
rerun: ackaudit run --workload keyed-order --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="keyed-order"/>
        <testcase name="pause-follower" classname="keyed-order"/>
        <testcase name="pause-leader" classname="keyed-order"/>
        <testcase name="power-loss" classname="keyed-order"/>
        <testcase name="refuse-batch" classname="keyed-order"/>
        <testcase name="restart-all" classname="keyed-order"/>
        <testcase name="chaos" classname="orders-inventory"/>
        <testcase name="crash-producer" classname="orders-inventory"/>
        <testcase name="delay-end-txn" classname="orders-inventory"/>
        <testcase name="elect-stale-replica" classname="orders-inventory"/>
        <testcase name="isolate-leader" classname="orders-inventory"/>
        <testcase name="kill-coordinator" classname="orders-inventory"/>
        <testcase name="kill-leader" classname="orders-inventory"/>
        <testcase name="lose-abort-marker" classname="orders-inventory"/>
        <testcase name="lose-ack" classname="orders-inventory"/>
        <testcase name="lose-all-but-one" classname="orders-inventory"/>
        <testcase name="lose-commit-marker" classname="orders-inventory"/>
        <testcase name="lose-last-replica" classname="orders-inventory">
            <failure message="consistent was promised, and broke: 4 at inconsistent offsets, 2 polled backwards">inconsistent-offsets: offset 0 of partition 0 of orders held record 1 when reader-1 (process 1) read it, and record 11 when reader-1 (process 1) read it
inconsistent-offsets: offset 2 of partition 0 of orders held record 5 when reader-1 (process 1) read it, and record 13 when reader-1 (process 1) read it
inconsistent-offsets: offset 0 of partition 0 of inventory held record 2 when reader-1 (process 1) read it, and record 12 when reader-1 (process 1) read it
nonmonotonic-poll: reader-1 (process 1) was due to read offset 3 of partition 0 of orders, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 1) was due to read offset 3 of partition 0 of inventory, and went back to offset 0 with no seek or rebalance
lost-write: record 1 was acknowledged at offset 0 of partition 0 of orders by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 11
lost-write: record 2 was acknowledged at offset 0 of partition 0 of inventory by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 12
lost-write: record 5 was acknowledged at offset 2 of partition 0 of orders by broker 1, which later lost its disk, in transaction 3, which was committed; offset 2 now holds record 13
rerun: ackaudit run --workload orders-inventory --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="orders-inventory"/>
        <testcase name="pause-follower" classname="orders-inventory"/>
        <testcase name="pause-leader" classname="orders-inventory"/>
        <testcase name="power-loss" classname="orders-inventory"/>
        <testcase name="restart-all" classname="orders-inventory"/>
        <testcase name="stall-producer" classname="orders-inventory"/>
        <testcase name="zombie-producer" classname="orders-inventory"/>
        <testcase name="chaos" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica" classname="orders-inventory-uncommitted">
            <failure message="consistent was promised, and broke: 6 at inconsistent offsets, 2 polled backwards">inconsistent-offsets: offset 0 of partition 0 of orders held record 1 when reader-1 (process 2) read it, and record 11 when reader-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 0 of orders held record 3 when reader-1 (process 2) read it, and record 13 when reader-1 (process 2) read it
inconsistent-offsets: offset 4 of partition 0 of orders held record 5 when reader-1 (process 2) read it, and record 15 when reader-1 (process 2) read it
nonmonotonic-poll: reader-1 (process 2) was due to read offset 7 of partition 0 of orders, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 7 of partition 0 of inventory, and went back to offset 0 with no seek or rebalance
lost-write: record 1 was acknowledged at offset 0 of partition 0 of orders by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 11
lost-write: record 2 was acknowledged at offset 0 of partition 0 of inventory by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 12
lost-write: record 3 was acknowledged at offset 2 of partition 0 of orders by broker 1, which later lost its disk, in transaction 2, which was committed; offset 2 now holds record 13
aborted-read: reader-1 (process 2) read record 5 at offset 4 of partition 0 of orders, though transaction 3 was aborted; its isolation.level is read_uncommitted
aborted-read: reader-1 (process 2) read record 6 at offset 4 of partition 0 of inventory, though transaction 3 was aborted; its isolation.level is read_uncommitted
aborted-read: reader-1 (process 2) read record 15 at offset 4 of partition 0 of orders, though transaction 8 was aborted; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 2 at offset 0 of partition 0 of inventory, before transaction 1 was asked to commit; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 3 at offset 2 of partition 0 of orders, before transaction 2 was asked to commit; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 8 at offset 6 of partition 0 of inventory, before transaction 4 was asked to commit; its isolation.level is read_uncommitted
rerun: ackaudit run --workload orders-inventory-uncommitted --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos" classname="store-after"/>
        <testcase name="crash-consumer" classname="store-after"/>
        <testcase name="elect-stale-replica" classname="store-after"/>
        <testcase name="isolate-leader" classname="store-after"/>
        <testcase name="kill-coordinator" classname="store-after"/>
        <testcase name="kill-leader" classname="store-after"/>
        <testcase name="lose-ack" classname="store-after"/>
        <testcase name="lose-all-but-one" classname="store-after"/>
        <testcase name="lose-commit" classname="store-after"/>
        <testcase name="lose-last-replica" classname="store-after">
            <failure message="consistent was promised, and broke: 247 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 367 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 370 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 373 when consumer-1 (process 2) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 by broker 1, which later lost its disk; offset 0 now holds record 367; the application had handled it
lost-write: record 2 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk; offset 0 now holds record 353; the application had handled it
lost-write: record 3 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 360; the application had handled it
rerun: ackaudit run --workload store-after --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="store-after"/>
        <testcase name="pause-follower" classname="store-after"/>
        <testcase name="pause-leader" classname="store-after"/>
        <testcase name="power-loss" classname="store-after"/>
        <testcase name="rebalance" classname="store-after"/>
        <testcase name="restart-all" classname="store-after"/>
        <testcase name="stall-consumer" classname="store-after"/>
        <testcase name="chaos" classname="transaction-mix"/>
        <testcase name="crash-producer" classname="transaction-mix"/>
        <testcase name="delay-end-txn" classname="transaction-mix"/>
        <testcase name="elect-stale-replica" classname="transaction-mix"/>
        <testcase name="isolate-leader" classname="transaction-mix"/>
        <testcase name="kill-coordinator" classname="transaction-mix"/>
        <testcase name="kill-leader" classname="transaction-mix"/>
        <testcase name="lose-ack" classname="transaction-mix"/>
        <testcase name="lose-all-but-one" classname="transaction-mix"/>
        <testcase name="lose-last-replica" classname="transaction-mix">
            <failure message="consistent was promised, and broke: 10 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 0 held record 3 when mixer-2 (process 4) read it, and record 48 in the final read
inconsistent-offsets: offset 1 of partition 0 held record 8 when mixer-2 (process 4) read it, and record 45 in the final read
inconsistent-offsets: offset 2 of partition 0 held record 11 when mixer-2 (process 4) read it, and record 46 in the final read
lost-write: record 1 was acknowledged at offset 0 of partition 1 by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 47
lost-write: record 2 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk, in transaction 1, which was committed; it is nowhere in the partition, which now ends at offset 0
lost-write: record 3 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk, in transaction 3, which was committed; offset 0 now holds record 48
g0: 3 transactions each come before the next: transaction 21 wrote at offset 2 of partition 1, after transaction 19; transaction 20 wrote at offset 1 of partition 0, after transaction 21; transaction 19 wrote at offset 1 of partition 1, after transaction 20
rerun: ackaudit run --workload transaction-mix --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="transaction-mix"/>
        <testcase name="pause-follower" classname="transaction-mix"/>
        <testcase name="pause-leader" classname="transaction-mix"/>
        <testcase name="power-loss" classname="transaction-mix"/>
        <testcase name="restart-all" classname="transaction-mix"/>
        <testcase name="stall-producer" classname="transaction-mix"/>
        <testcase name="zombie-producer" classname="transaction-mix"/>
        <testcase name="chaos" classname="transform"/>
        <testcase name="crash-consumer" classname="transform"/>
        <testcase name="crash-producer" classname="transform"/>
        <testcase name="delay-end-txn" classname="transform"/>
        <testcase name="elect-stale-replica" classname="transform"/>
        <testcase name="isolate-leader" classname="transform"/>
        <testcase name="kill-coordinator" classname="transform"/>
        <testcase name="kill-leader" classname="transform"/>
        <testcase name="lose-ack" classname="transform"/>
        <testcase name="lose-all-but-one" classname="transform"/>
        <testcase name="lose-commit" classname="transform"/>
        <testcase name="lose-last-replica" classname="transform">
            <failure message="consistent was promised, and broke: 338 at inconsistent offsets; promised, and unknown: atomic and isolated; no records were shown to flow after healing: waited 37s 500ms for committed transactions after healing; the last client error was transformer-2: Message consumption error: AutoOffsetReset (Local: No offset to automatically reset to)">inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-1 (process 2) read it, and record 359 when control-1 (process 145) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-1 (process 2) read it, and record 361 when control-1 (process 145) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-1 (process 2) read it, and record 363 when control-1 (process 145) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 359
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 366
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 361
stalled: after healing, a fresh client made progress and the application none: waited 37s 500ms for committed transactions after healing
rerun: ackaudit run --workload transform --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="transform"/>
        <testcase name="pause-follower" classname="transform"/>
        <testcase name="pause-leader" classname="transform"/>
        <testcase name="power-loss" classname="transform"/>
        <testcase name="rebalance" classname="transform"/>
        <testcase name="restart-all" classname="transform"/>
        <testcase name="stall-consumer" classname="transform"/>
        <testcase name="stall-producer" classname="transform"/>
        <testcase name="zombie-producer" classname="transform"/>
        <testcase name="chaos" classname="transform-no-rewind"/>
        <testcase name="crash-consumer" classname="transform-no-rewind"/>
        <testcase name="crash-producer" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica" classname="transform-no-rewind"/>
        <testcase name="isolate-leader" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator" classname="transform-no-rewind"/>
        <testcase name="kill-leader" classname="transform-no-rewind"/>
        <testcase name="lose-ack" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one" classname="transform-no-rewind"/>
        <testcase name="lose-commit" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica" classname="transform-no-rewind">
            <failure message="consistent was promised, and broke: 331 at inconsistent offsets; promised, and unknown: at-most-once and atomic; no records were shown to flow after healing: waited 37s 500ms for committed transactions after healing; the last client error was transformer-2: Message consumption error: AutoOffsetReset (Local: No offset to automatically reset to)">inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-2 (process 3) read it, and record 359 when control-1 (process 143) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-2 (process 3) read it, and record 361 when control-1 (process 143) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-2 (process 3) read it, and record 363 when control-1 (process 143) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 359
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 346
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 361
stalled: after healing, a fresh client made progress and the application none: waited 37s 500ms for committed transactions after healing
rerun: ackaudit run --workload transform-no-rewind --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="transform-no-rewind"/>
        <testcase name="pause-follower" classname="transform-no-rewind"/>
        <testcase name="pause-leader" classname="transform-no-rewind"/>
        <testcase name="power-loss" classname="transform-no-rewind"/>
        <testcase name="rebalance" classname="transform-no-rewind"/>
        <testcase name="restart-all" classname="transform-no-rewind"/>
        <testcase name="stall-consumer" classname="transform-no-rewind"/>
        <testcase name="stall-producer" classname="transform-no-rewind"/>
        <testcase name="zombie-producer" classname="transform-no-rewind"/>
        <testcase name="chaos" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer" classname="transform-offsets-outside"/>
        <testcase name="crash-producer" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator" classname="transform-offsets-outside"/>
        <testcase name="kill-leader" classname="transform-offsets-outside"/>
        <testcase name="lose-ack" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one" classname="transform-offsets-outside"/>
        <testcase name="lose-commit" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica" classname="transform-offsets-outside">
            <failure message="consistent was promised, and broke: 335 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-2 (process 3) read it, and record 357 when transformer-2 (process 4) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-2 (process 3) read it, and record 359 when transformer-2 (process 4) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-2 (process 3) read it, and record 361 when transformer-2 (process 4) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 357
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 352
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 359
rerun: ackaudit run --workload transform-offsets-outside --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="transform-offsets-outside"/>
        <testcase name="pause-follower" classname="transform-offsets-outside"/>
        <testcase name="pause-leader" classname="transform-offsets-outside"/>
        <testcase name="power-loss" classname="transform-offsets-outside"/>
        <testcase name="rebalance" classname="transform-offsets-outside"/>
        <testcase name="restart-all" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer" classname="transform-offsets-outside"/>
        <testcase name="stall-producer" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer" classname="transform-offsets-outside"/>
        <testcase name="chaos" classname="transform-tutorial"/>
        <testcase name="crash-consumer" classname="transform-tutorial"/>
        <testcase name="crash-producer" classname="transform-tutorial"/>
        <testcase name="delay-end-txn" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica" classname="transform-tutorial"/>
        <testcase name="isolate-leader" classname="transform-tutorial"/>
        <testcase name="kill-coordinator" classname="transform-tutorial"/>
        <testcase name="kill-leader" classname="transform-tutorial"/>
        <testcase name="lose-ack" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one" classname="transform-tutorial"/>
        <testcase name="lose-commit" classname="transform-tutorial"/>
        <testcase name="lose-last-replica" classname="transform-tutorial">
            <failure message="consistent was promised, and broke: 274 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-1 (process 2) read it, and record 359 when transformer-2 (process 5) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-1 (process 2) read it, and record 361 when transformer-2 (process 5) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-1 (process 2) read it, and record 363 when transformer-2 (process 5) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 359
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 354
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 361
unprocessed: record 585, at offset 113 of partition 1 of input, has no committed output, though the group has moved on to offset 128; transaction 15 was aborted, and transformer-2 (process 5) did not rewind; offsets were committed under group ackaudit-transform-tutorial-lose-last-replica-9e5a75b8.2, not the consumer&apos;s own; auto-commit was left on
unprocessed: record 587, at offset 114 of partition 1 of input, has no committed output, though the group has moved on to offset 128; transaction 15 was aborted, and transformer-2 (process 5) did not rewind; offsets were committed under group ackaudit-transform-tutorial-lose-last-replica-9e5a75b8.2, not the consumer&apos;s own; auto-commit was left on
unprocessed: record 589, at offset 115 of partition 1 of input, has no committed output, though the group has moved on to offset 128; transaction 15 was aborted, and transformer-2 (process 5) did not rewind; offsets were committed under group ackaudit-transform-tutorial-lose-last-replica-9e5a75b8.2, not the consumer&apos;s own; auto-commit was left on
rerun: ackaudit run --workload transform-tutorial --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.4.0 --set feature.eligible.leader.replicas.version=0 --seed 862576</failure>
        </testcase>
        <testcase name="none" classname="transform-tutorial"/>
        <testcase name="pause-follower" classname="transform-tutorial"/>
        <testcase name="pause-leader" classname="transform-tutorial"/>
        <testcase name="power-loss" classname="transform-tutorial"/>
        <testcase name="rebalance" classname="transform-tutorial"/>
        <testcase name="restart-all" classname="transform-tutorial"/>
        <testcase name="stall-consumer" classname="transform-tutorial"/>
        <testcase name="stall-producer" classname="transform-tutorial"/>
        <testcase name="zombie-producer" classname="transform-tutorial"/>
    </testsuite>
    <testsuite name="Kafka 4.0.2" tests="424" skipped="0" errors="25" failures="20">
        <testcase name="chaos" classname="acks-0"/>
        <testcase name="elect-stale-replica" classname="acks-0"/>
        <testcase name="fail-back" classname="acks-0"/>
        <testcase name="isolate-leader" classname="acks-0"/>
        <testcase name="kill-leader" classname="acks-0"/>
        <testcase name="lose-all-but-one" classname="acks-0"/>
        <testcase name="lose-last-replica" classname="acks-0"/>
        <testcase name="none" classname="acks-0"/>
        <testcase name="pause-follower" classname="acks-0"/>
        <testcase name="pause-leader" classname="acks-0"/>
        <testcase name="power-loss" classname="acks-0"/>
        <testcase name="restart-all" classname="acks-0">
            <error message="promised, and unknown: at-most-once and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-0 --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-1"/>
        <testcase name="crash-producer" classname="acks-1"/>
        <testcase name="elect-stale-replica" classname="acks-1"/>
        <testcase name="fail-back" classname="acks-1"/>
        <testcase name="isolate-leader" classname="acks-1"/>
        <testcase name="kill-leader" classname="acks-1"/>
        <testcase name="lose-ack" classname="acks-1"/>
        <testcase name="lose-all-but-one" classname="acks-1"/>
        <testcase name="lose-last-replica" classname="acks-1"/>
        <testcase name="none" classname="acks-1"/>
        <testcase name="pause-follower" classname="acks-1"/>
        <testcase name="pause-leader" classname="acks-1"/>
        <testcase name="power-loss" classname="acks-1"/>
        <testcase name="restart-all" classname="acks-1">
            <error message="promised, and unknown: live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-1 --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-1-no-retries"/>
        <testcase name="crash-producer" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-1-no-retries"/>
        <testcase name="fail-back" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader" classname="acks-1-no-retries"/>
        <testcase name="kill-leader" classname="acks-1-no-retries"/>
        <testcase name="lose-ack" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-1-no-retries"/>
        <testcase name="none" classname="acks-1-no-retries"/>
        <testcase name="pause-follower" classname="acks-1-no-retries"/>
        <testcase name="pause-leader" classname="acks-1-no-retries"/>
        <testcase name="power-loss" classname="acks-1-no-retries"/>
        <testcase name="restart-all" classname="acks-1-no-retries">
            <error message="promised, and unknown: at-most-once and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 881 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-1-no-retries --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-all"/>
        <testcase name="crash-producer" classname="acks-all"/>
        <testcase name="elect-stale-replica" classname="acks-all"/>
        <testcase name="fail-back" classname="acks-all"/>
        <testcase name="isolate-leader" classname="acks-all"/>
        <testcase name="kill-leader" classname="acks-all"/>
        <testcase name="lose-ack" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all"/>
        <testcase name="lose-all-but-one" classname="acks-all"/>
        <testcase name="lose-last-replica" classname="acks-all">
            <failure message="at-least-once was promised, and broke: 419 lost">lost-write: record 1 was acknowledged at offset 196 of partition 0 by broker 1, which later lost its disk; offset 196 now holds record 435
lost-write: record 2 was acknowledged at offset 197 of partition 0 by broker 1, which later lost its disk; offset 197 now holds record 436
lost-write: record 3 was acknowledged at offset 198 of partition 0 by broker 1, which later lost its disk; offset 198 now holds record 437
duplicate: record 420 is in the log twice, at offsets 0 and 181 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 421 is in the log twice, at offsets 1 and 182 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 422 is in the log twice, at offsets 2 and 183 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
reordered-send: producer-1 (process 1) sent record 597 before record 621, yet record 621 is at offset 180 of partition 0 and record 597 first appears at offset 358
reordered-send: producer-1 (process 1) sent record 598 before record 621, yet record 621 is at offset 180 of partition 0 and record 598 first appears at offset 359
reordered-send: producer-1 (process 1) sent record 599 before record 621, yet record 621 is at offset 180 of partition 0 and record 599 first appears at offset 360
rerun: ackaudit run --workload acks-all --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="acks-all"/>
        <testcase name="pause-follower" classname="acks-all"/>
        <testcase name="pause-leader" classname="acks-all"/>
        <testcase name="power-loss" classname="acks-all"/>
        <testcase name="refuse-batch" classname="acks-all"/>
        <testcase name="restart-all" classname="acks-all">
            <error message="promised, and unknown: at-least-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-all --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-all-fsync"/>
        <testcase name="crash-producer" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica" classname="acks-all-fsync"/>
        <testcase name="fail-back" classname="acks-all-fsync"/>
        <testcase name="isolate-leader" classname="acks-all-fsync"/>
        <testcase name="kill-leader" classname="acks-all-fsync"/>
        <testcase name="lose-ack" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica" classname="acks-all-fsync">
            <failure message="at-least-once was promised, and broke: 415 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 606
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 416
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 417
duplicate: record 416 is in the log 3 times, first at offsets 1 and 204 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 417 is in the log 3 times, first at offsets 2 and 205 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
duplicate: record 418 is in the log 3 times, first at offsets 3 and 206 of partition 0; the application sent it once, and a node was paused while it was in flight; without idempotence, a broker cannot recognise a repeat
reordered-send: producer-1 (process 1) sent record 416 before record 606, yet record 606 is at offset 0 of partition 0 and record 416 first appears at offset 1; a node was paused while it was in flight
reordered-send: producer-1 (process 1) sent record 417 before record 606, yet record 606 is at offset 0 of partition 0 and record 417 first appears at offset 2; a node was paused while it was in flight
reordered-send: producer-1 (process 1) sent record 418 before record 606, yet record 606 is at offset 0 of partition 0 and record 418 first appears at offset 3; a node was paused while it was in flight
rerun: ackaudit run --workload acks-all-fsync --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="acks-all-fsync"/>
        <testcase name="pause-follower" classname="acks-all-fsync"/>
        <testcase name="pause-leader" classname="acks-all-fsync"/>
        <testcase name="power-loss" classname="acks-all-fsync"/>
        <testcase name="refuse-batch" classname="acks-all-fsync"/>
        <testcase name="restart-all" classname="acks-all-fsync">
            <error message="promised, and unknown: at-least-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-all-fsync --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica" classname="acks-all-min-isr-1"/>
        <testcase name="none" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all" classname="acks-all-min-isr-1">
            <error message="promised, and unknown: at-least-once and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-all-min-isr-1 --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-all-no-retries"/>
        <testcase name="crash-producer" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-all-no-retries"/>
        <testcase name="fail-back" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader" classname="acks-all-no-retries"/>
        <testcase name="kill-leader" classname="acks-all-no-retries"/>
        <testcase name="lose-ack" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-all-no-retries">
            <failure message="at-least-once was promised, and broke: 44 lost">lost-write: record 59 was acknowledged at offset 15 of partition 0 by broker 1, which later lost its disk; offset 15 now holds record 633
lost-write: record 60 was acknowledged at offset 16 of partition 0 by broker 1, which later lost its disk; offset 16 now holds record 644
lost-write: record 160 was acknowledged at offset 29 of partition 0 by broker 1, which later lost its disk; offset 29 now holds record 709
reordered-send: producer-1 (process 1) sent record 604 before record 619, yet record 619 is at offset 5 of partition 0 and record 604 first appears at offset 6
reordered-send: producer-1 (process 1) sent record 605 before record 631, yet record 631 is at offset 9 of partition 0 and record 605 first appears at offset 10
reordered-send: producer-1 (process 1) sent record 621 before record 631, yet record 631 is at offset 9 of partition 0 and record 621 first appears at offset 11
rerun: ackaudit run --workload acks-all-no-retries --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="acks-all-no-retries"/>
        <testcase name="pause-follower" classname="acks-all-no-retries"/>
        <testcase name="pause-leader" classname="acks-all-no-retries"/>
        <testcase name="power-loss" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch" classname="acks-all-no-retries"/>
        <testcase name="restart-all" classname="acks-all-no-retries">
            <error message="promised, and unknown: at-least-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 524 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-all-no-retries --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="acks-all-unclean"/>
        <testcase name="crash-producer" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica" classname="acks-all-unclean"/>
        <testcase name="fail-back" classname="acks-all-unclean"/>
        <testcase name="isolate-leader" classname="acks-all-unclean"/>
        <testcase name="kill-leader" classname="acks-all-unclean"/>
        <testcase name="lose-ack" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica" classname="acks-all-unclean"/>
        <testcase name="none" classname="acks-all-unclean"/>
        <testcase name="pause-follower" classname="acks-all-unclean"/>
        <testcase name="pause-leader" classname="acks-all-unclean"/>
        <testcase name="power-loss" classname="acks-all-unclean"/>
        <testcase name="refuse-batch" classname="acks-all-unclean"/>
        <testcase name="restart-all" classname="acks-all-unclean">
            <error message="promised, and unknown: at-least-once and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload acks-all-unclean --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="auto-commit"/>
        <testcase name="crash-consumer" classname="auto-commit"/>
        <testcase name="elect-stale-replica" classname="auto-commit"/>
        <testcase name="isolate-leader" classname="auto-commit"/>
        <testcase name="kill-coordinator" classname="auto-commit"/>
        <testcase name="kill-leader" classname="auto-commit"/>
        <testcase name="lose-ack" classname="auto-commit"/>
        <testcase name="lose-all-but-one" classname="auto-commit"/>
        <testcase name="lose-commit" classname="auto-commit"/>
        <testcase name="lose-last-replica" classname="auto-commit">
            <failure message="consistent was promised, and broke: 237 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-2 (process 1) read it, and record 433 when consumer-2 (process 1) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-2 (process 1) read it, and record 436 when consumer-2 (process 1) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-2 (process 1) read it, and record 439 when consumer-2 (process 1) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 by broker 1, which later lost its disk; offset 0 now holds record 433; the application had handled it
lost-write: record 2 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk; offset 0 now holds record 440; the application had handled it
lost-write: record 3 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 444; the application had handled it
rerun: ackaudit run --workload auto-commit --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="auto-commit"/>
        <testcase name="pause-follower" classname="auto-commit"/>
        <testcase name="pause-leader" classname="auto-commit"/>
        <testcase name="power-loss" classname="auto-commit"/>
        <testcase name="rebalance" classname="auto-commit"/>
        <testcase name="restart-all" classname="auto-commit">
            <error message="promised, and unknown: consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 803 acknowledged records, such as record 81 (line 303)">rerun: ackaudit run --workload auto-commit --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="auto-commit"/>
        <testcase name="chaos" classname="commit-after"/>
        <testcase name="crash-consumer" classname="commit-after"/>
        <testcase name="elect-stale-replica" classname="commit-after"/>
        <testcase name="isolate-leader" classname="commit-after"/>
        <testcase name="kill-coordinator" classname="commit-after"/>
        <testcase name="kill-leader" classname="commit-after"/>
        <testcase name="lose-ack" classname="commit-after"/>
        <testcase name="lose-all-but-one" classname="commit-after"/>
        <testcase name="lose-commit" classname="commit-after"/>
        <testcase name="lose-last-replica" classname="commit-after">
            <failure message="at-least-once was promised, and broke: 437 lost; consistent was promised, and broke: 111 at inconsistent offsets">lost-write: record 61 was acknowledged at offset 20 of partition 1 by broker 1, which later lost its disk; offset 20 now holds record 493
lost-write: record 64 was acknowledged at offset 21 of partition 1 by broker 1, which later lost its disk; offset 21 now holds record 496
lost-write: record 67 was acknowledged at offset 22 of partition 1 by broker 1, which later lost its disk; offset 22 now holds record 499
inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 433 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 436 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 439 when consumer-1 (process 2) read it
rerun: ackaudit run --workload commit-after --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="commit-after"/>
        <testcase name="pause-follower" classname="commit-after"/>
        <testcase name="pause-leader" classname="commit-after"/>
        <testcase name="power-loss" classname="commit-after"/>
        <testcase name="rebalance" classname="commit-after"/>
        <testcase name="restart-all" classname="commit-after">
            <error message="promised, and unknown: at-least-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 826 acknowledged records, such as record 54 (line 157)">rerun: ackaudit run --workload commit-after --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="commit-after"/>
        <testcase name="chaos" classname="commit-before"/>
        <testcase name="crash-consumer" classname="commit-before"/>
        <testcase name="elect-stale-replica" classname="commit-before"/>
        <testcase name="isolate-leader" classname="commit-before"/>
        <testcase name="kill-coordinator" classname="commit-before"/>
        <testcase name="kill-leader" classname="commit-before"/>
        <testcase name="lose-ack" classname="commit-before"/>
        <testcase name="lose-all-but-one" classname="commit-before"/>
        <testcase name="lose-commit" classname="commit-before"/>
        <testcase name="lose-last-replica" classname="commit-before">
            <failure message="consistent was promised, and broke: 109 at inconsistent offsets; live was promised, and broke: 1 stalled; promised, and unknown: at-most-once; no records were shown to flow after healing: waited 33s 500ms for effects after healing; the last client error was consumer-2: Message consumption error: AutoOffsetReset (Local: No offset to automatically reset to)">inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-2 (process 1) read it, and record 445 when control-1 (process 162) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-2 (process 1) read it, and record 448 when control-1 (process 162) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-2 (process 1) read it, and record 451 when control-1 (process 162) read it
stalled: after healing, a fresh client made progress and the application none: waited 33s 500ms for effects after healing
lost-write: record 51 was acknowledged at offset 16 of partition 0 by broker 1, which later lost its disk; offset 16 now holds record 489
lost-write: record 54 was acknowledged at offset 17 of partition 0 by broker 1, which later lost its disk; offset 17 now holds record 492
lost-write: record 57 was acknowledged at offset 18 of partition 0 by broker 1, which later lost its disk; offset 18 now holds record 495
rerun: ackaudit run --workload commit-before --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="commit-before"/>
        <testcase name="pause-follower" classname="commit-before"/>
        <testcase name="pause-leader" classname="commit-before"/>
        <testcase name="power-loss" classname="commit-before"/>
        <testcase name="rebalance" classname="commit-before"/>
        <testcase name="restart-all" classname="commit-before">
            <error message="promised, and unknown: at-most-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 822 acknowledged records, such as record 51 (line 147)">rerun: ackaudit run --workload commit-before --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="commit-before"/>
        <testcase name="chaos" classname="idempotent"/>
        <testcase name="crash-producer" classname="idempotent"/>
        <testcase name="elect-stale-replica" classname="idempotent"/>
        <testcase name="fail-back" classname="idempotent"/>
        <testcase name="isolate-leader" classname="idempotent"/>
        <testcase name="kill-leader" classname="idempotent"/>
        <testcase name="lose-ack" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent"/>
        <testcase name="lose-all-but-one" classname="idempotent"/>
        <testcase name="lose-last-replica" classname="idempotent">
            <failure message="at-least-once was promised, and broke: 195 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 196
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 197
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 198
rerun: ackaudit run --workload idempotent --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="idempotent"/>
        <testcase name="pause-follower" classname="idempotent"/>
        <testcase name="pause-leader" classname="idempotent"/>
        <testcase name="power-loss" classname="idempotent"/>
        <testcase name="refuse-batch" classname="idempotent"/>
        <testcase name="restart-all" classname="idempotent">
            <error message="promised, and unknown: exactly-once, ordered, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload idempotent --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica" classname="idempotent-one-in-flight">
            <failure message="at-least-once was promised, and broke: 444 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 445
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 446
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 447
rerun: ackaudit run --workload idempotent-one-in-flight --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all" classname="idempotent-one-in-flight">
            <error message="promised, and unknown: exactly-once, ordered, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload idempotent-one-in-flight --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="idempotent-resend"/>
        <testcase name="crash-producer" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica" classname="idempotent-resend"/>
        <testcase name="fail-back" classname="idempotent-resend"/>
        <testcase name="isolate-leader" classname="idempotent-resend"/>
        <testcase name="kill-leader" classname="idempotent-resend"/>
        <testcase name="lose-ack" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one" classname="idempotent-resend"/>
        <testcase name="lose-last-replica" classname="idempotent-resend">
            <failure message="at-least-once was promised, and broke: 443 lost">lost-write: record 1 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 444
lost-write: record 2 was acknowledged at offset 1 of partition 0 by broker 1, which later lost its disk; offset 1 now holds record 445
lost-write: record 3 was acknowledged at offset 2 of partition 0 by broker 1, which later lost its disk; offset 2 now holds record 446
rerun: ackaudit run --workload idempotent-resend --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="idempotent-resend"/>
        <testcase name="pause-follower" classname="idempotent-resend"/>
        <testcase name="pause-leader" classname="idempotent-resend"/>
        <testcase name="power-loss" classname="idempotent-resend"/>
        <testcase name="refuse-batch" classname="idempotent-resend"/>
        <testcase name="restart-all" classname="idempotent-resend">
            <error message="promised, and unknown: exactly-once, ordered, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 886 acknowledged records, such as record 1 (line 3)">rerun: ackaudit run --workload idempotent-resend --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="inbox-by-id"/>
        <testcase name="crash-consumer" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica" classname="inbox-by-id"/>
        <testcase name="isolate-leader" classname="inbox-by-id"/>
        <testcase name="kill-coordinator" classname="inbox-by-id"/>
        <testcase name="kill-leader" classname="inbox-by-id"/>
        <testcase name="lose-ack" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one" classname="inbox-by-id"/>
        <testcase name="lose-commit" classname="inbox-by-id"/>
        <testcase name="lose-last-replica" classname="inbox-by-id">
            <failure message="at-least-once was promised, and broke: 435 lost; consistent was promised, and broke: 110 at inconsistent offsets">lost-write: record 75 was acknowledged at offset 24 of partition 0 by broker 1, which later lost its disk; offset 24 now holds record 504
lost-write: record 78 was acknowledged at offset 25 of partition 0 by broker 1, which later lost its disk; offset 25 now holds record 507
lost-write: record 81 was acknowledged at offset 26 of partition 0 by broker 1, which later lost its disk; offset 26 now holds record 510
inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 436 when consumer-2 (process 3) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 439 when consumer-2 (process 3) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 442 when consumer-2 (process 3) read it
rerun: ackaudit run --workload inbox-by-id --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="inbox-by-id"/>
        <testcase name="pause-follower" classname="inbox-by-id"/>
        <testcase name="pause-leader" classname="inbox-by-id"/>
        <testcase name="power-loss" classname="inbox-by-id"/>
        <testcase name="rebalance" classname="inbox-by-id"/>
        <testcase name="restart-all" classname="inbox-by-id">
            <error message="promised, and unknown: exactly-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 824 acknowledged records, such as record 52 (line 144)">rerun: ackaudit run --workload inbox-by-id --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="inbox-by-id"/>
        <testcase name="chaos" classname="inbox-by-offset"/>
        <testcase name="crash-consumer" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica" classname="inbox-by-offset"/>
        <testcase name="isolate-leader" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator" classname="inbox-by-offset"/>
        <testcase name="kill-leader" classname="inbox-by-offset"/>
        <testcase name="lose-ack" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one" classname="inbox-by-offset"/>
        <testcase name="lose-commit" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica" classname="inbox-by-offset">
            <failure message="at-least-once was promised, and broke: 438 lost, 112 skipped; consistent was promised, and broke: 112 at inconsistent offsets">lost-write: record 75 was acknowledged at offset 24 of partition 0 by broker 1, which later lost its disk; offset 24 now holds record 504
lost-write: record 78 was acknowledged at offset 25 of partition 0 by broker 1, which later lost its disk; offset 25 now holds record 507
lost-write: record 81 was acknowledged at offset 26 of partition 0 by broker 1, which later lost its disk; offset 26 now holds record 510
unprocessed: record 432, at offset 0 of partition 0, has no effect, though the group has moved on to offset 80; the consumer committed offset 1 ahead of the effect
unprocessed: record 435, at offset 1 of partition 0, has no effect, though the group has moved on to offset 80; the consumer committed offset 2 ahead of the effect
unprocessed: record 438, at offset 2 of partition 0, has no effect, though the group has moved on to offset 80; the consumer committed offset 3 ahead of the effect
inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 442 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 445 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 448 when consumer-1 (process 2) read it
rerun: ackaudit run --workload inbox-by-offset --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="inbox-by-offset"/>
        <testcase name="pause-follower" classname="inbox-by-offset"/>
        <testcase name="pause-leader" classname="inbox-by-offset"/>
        <testcase name="power-loss" classname="inbox-by-offset"/>
        <testcase name="rebalance" classname="inbox-by-offset"/>
        <testcase name="restart-all" classname="inbox-by-offset">
            <error message="promised, and unknown: exactly-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 823 acknowledged records, such as record 52 (line 151)">rerun: ackaudit run --workload inbox-by-offset --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="inbox-by-offset"/>
        <testcase name="add-partitions" classname="keyed-order"/>
        <testcase name="chaos" classname="keyed-order"/>
        <testcase name="crash-producer" classname="keyed-order"/>
        <testcase name="elect-stale-replica" classname="keyed-order"/>
        <testcase name="fail-back" classname="keyed-order"/>
        <testcase name="isolate-leader" classname="keyed-order"/>
        <testcase name="kill-leader" classname="keyed-order"/>
        <testcase name="lose-ack" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse" classname="keyed-order"/>
        <testcase name="lose-all-but-one" classname="keyed-order"/>
        <testcase name="lose-last-replica" classname="keyed-order">
            <failure message="at-least-once was promised, and broke: 437 lost; consistent was promised, and broke: 241 at inconsistent offsets, 3 polled backwards">lost-write: record 1 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk; offset 0 now holds record 445
lost-write: record 2 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 432
lost-write: record 3 was acknowledged at offset 1 of partition 2 by broker 1, which later lost its disk; offset 1 now holds record 447
inconsistent-offsets: offset 0 of partition 0 held record 2 when reader-1 (process 2) read it, and record 432 when reader-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 0 held record 5 when reader-1 (process 2) read it, and record 434 when reader-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 0 held record 8 when reader-1 (process 2) read it, and record 437 when reader-1 (process 2) read it
nonmonotonic-poll: reader-1 (process 2) was due to read offset 185 of partition 2, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 73 of partition 1, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 179 of partition 0, and went back to offset 0 with no seek or rebalance
rerun: ackaudit run --workload keyed-order --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="keyed-order"/>
        <testcase name="pause-follower" classname="keyed-order"/>
        <testcase name="pause-leader" classname="keyed-order"/>
        <testcase name="power-loss" classname="keyed-order"/>
        <testcase name="refuse-batch" classname="keyed-order"/>
        <testcase name="restart-all" classname="keyed-order">
            <error message="promised, and unknown: exactly-once, ordered, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator">rerun: ackaudit run --workload keyed-order --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="chaos" classname="orders-inventory"/>
        <testcase name="crash-producer" classname="orders-inventory"/>
        <testcase name="delay-end-txn" classname="orders-inventory"/>
        <testcase name="elect-stale-replica" classname="orders-inventory"/>
        <testcase name="isolate-leader" classname="orders-inventory"/>
        <testcase name="kill-coordinator" classname="orders-inventory"/>
        <testcase name="kill-leader" classname="orders-inventory"/>
        <testcase name="lose-abort-marker" classname="orders-inventory"/>
        <testcase name="lose-ack" classname="orders-inventory"/>
        <testcase name="lose-all-but-one" classname="orders-inventory"/>
        <testcase name="lose-commit-marker" classname="orders-inventory"/>
        <testcase name="lose-last-replica" classname="orders-inventory">
            <failure message="at-least-once was promised, and broke: 6 lost; consistent was promised, and broke: 4 at inconsistent offsets, 2 polled backwards">lost-write: record 1 was acknowledged at offset 0 of partition 0 of orders by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 11
lost-write: record 2 was acknowledged at offset 0 of partition 0 of inventory by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 12
lost-write: record 3 was acknowledged at offset 2 of partition 0 of orders by broker 1, which later lost its disk, in transaction 2, which was committed; offset 2 now holds record 13
inconsistent-offsets: offset 0 of partition 0 of orders held record 1 when reader-1 (process 2) read it, and record 11 when reader-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 0 of orders held record 3 when reader-1 (process 2) read it, and record 13 when reader-1 (process 2) read it
inconsistent-offsets: offset 0 of partition 0 of inventory held record 2 when reader-1 (process 2) read it, and record 12 when reader-1 (process 2) read it
nonmonotonic-poll: reader-1 (process 2) was due to read offset 7 of partition 0 of orders, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 7 of partition 0 of inventory, and went back to offset 0 with no seek or rebalance
rerun: ackaudit run --workload orders-inventory --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="orders-inventory"/>
        <testcase name="pause-follower" classname="orders-inventory"/>
        <testcase name="pause-leader" classname="orders-inventory"/>
        <testcase name="power-loss" classname="orders-inventory"/>
        <testcase name="restart-all" classname="orders-inventory">
            <error message="promised, and unknown: exactly-once, atomic, isolated, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the last client error was transactor-1: _FENCED: Failed to end transaction: Local: This instance has been fenced by a newer instance">rerun: ackaudit run --workload orders-inventory --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-producer" classname="orders-inventory"/>
        <testcase name="zombie-producer" classname="orders-inventory"/>
        <testcase name="chaos" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica" classname="orders-inventory-uncommitted">
            <failure message="at-least-once was promised, and broke: 6 lost; consistent was promised, and broke: 6 at inconsistent offsets, 2 polled backwards">lost-write: record 1 was acknowledged at offset 0 of partition 0 of orders by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 11
lost-write: record 2 was acknowledged at offset 0 of partition 0 of inventory by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 12
lost-write: record 3 was acknowledged at offset 2 of partition 0 of orders by broker 1, which later lost its disk, in transaction 2, which was committed; offset 2 now holds record 13
inconsistent-offsets: offset 0 of partition 0 of orders held record 1 when reader-1 (process 2) read it, and record 11 when reader-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 0 of orders held record 3 when reader-1 (process 2) read it, and record 13 when reader-1 (process 2) read it
inconsistent-offsets: offset 4 of partition 0 of orders held record 5 when reader-1 (process 2) read it, and record 15 when reader-1 (process 2) read it
nonmonotonic-poll: reader-1 (process 2) was due to read offset 7 of partition 0 of inventory, and went back to offset 0 with no seek or rebalance
nonmonotonic-poll: reader-1 (process 2) was due to read offset 7 of partition 0 of orders, and went back to offset 0 with no seek or rebalance
aborted-read: reader-1 (process 2) read record 5 at offset 4 of partition 0 of orders, though transaction 3 was aborted; its isolation.level is read_uncommitted
aborted-read: reader-1 (process 2) read record 6 at offset 4 of partition 0 of inventory, though transaction 3 was aborted; its isolation.level is read_uncommitted
aborted-read: reader-1 (process 2) read record 15 at offset 4 of partition 0 of orders, though transaction 8 was aborted; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 1 at offset 0 of partition 0 of orders, before transaction 1 was asked to commit; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 2 at offset 0 of partition 0 of inventory, before transaction 1 was asked to commit; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 3 at offset 2 of partition 0 of orders, before transaction 2 was asked to commit; its isolation.level is read_uncommitted
rerun: ackaudit run --workload orders-inventory-uncommitted --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all" classname="orders-inventory-uncommitted">
            <error message="promised, and unknown: exactly-once, atomic, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator">aborted-read: reader-1 (process 2) read record 5 at offset 4 of partition 0 of orders, though transaction 3 was aborted; its isolation.level is read_uncommitted
aborted-read: reader-1 (process 2) read record 11 at offset 10 of partition 0 of orders, though transaction 6 was aborted; its isolation.level is read_uncommitted
aborted-read: reader-1 (process 2) read record 12 at offset 8 of partition 0 of inventory, though transaction 6 was aborted; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 2 at offset 0 of partition 0 of inventory, before transaction 1 was asked to commit; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 1 at offset 0 of partition 0 of orders, before transaction 1 was asked to commit; its isolation.level is read_uncommitted
precommitted-read: reader-1 (process 2) read record 4 at offset 2 of partition 0 of inventory, before transaction 2 was asked to commit; its isolation.level is read_uncommitted
rerun: ackaudit run --workload orders-inventory-uncommitted --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos" classname="store-after"/>
        <testcase name="crash-consumer" classname="store-after"/>
        <testcase name="elect-stale-replica" classname="store-after"/>
        <testcase name="isolate-leader" classname="store-after"/>
        <testcase name="kill-coordinator" classname="store-after"/>
        <testcase name="kill-leader" classname="store-after"/>
        <testcase name="lose-ack" classname="store-after"/>
        <testcase name="lose-all-but-one" classname="store-after"/>
        <testcase name="lose-commit" classname="store-after"/>
        <testcase name="lose-last-replica" classname="store-after">
            <failure message="consistent was promised, and broke: 234 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 held record 1 when consumer-1 (process 2) read it, and record 433 when consumer-1 (process 2) read it
inconsistent-offsets: offset 1 of partition 1 held record 4 when consumer-1 (process 2) read it, and record 436 when consumer-1 (process 2) read it
inconsistent-offsets: offset 2 of partition 1 held record 7 when consumer-1 (process 2) read it, and record 439 when consumer-1 (process 2) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 by broker 1, which later lost its disk; offset 0 now holds record 433; the application had handled it
lost-write: record 2 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk; offset 0 now holds record 443; the application had handled it
lost-write: record 3 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk; offset 0 now holds record 429; the application had handled it
rerun: ackaudit run --workload store-after --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="store-after"/>
        <testcase name="pause-follower" classname="store-after"/>
        <testcase name="pause-leader" classname="store-after"/>
        <testcase name="power-loss" classname="store-after"/>
        <testcase name="rebalance" classname="store-after"/>
        <testcase name="restart-all" classname="store-after">
            <error message="promised, and unknown: at-least-once, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 805 acknowledged records, such as record 74 (line 268)">rerun: ackaudit run --workload store-after --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="store-after"/>
        <testcase name="chaos" classname="transaction-mix"/>
        <testcase name="crash-producer" classname="transaction-mix"/>
        <testcase name="delay-end-txn" classname="transaction-mix"/>
        <testcase name="elect-stale-replica" classname="transaction-mix"/>
        <testcase name="isolate-leader" classname="transaction-mix"/>
        <testcase name="kill-coordinator" classname="transaction-mix"/>
        <testcase name="kill-leader" classname="transaction-mix"/>
        <testcase name="lose-ack" classname="transaction-mix"/>
        <testcase name="lose-all-but-one" classname="transaction-mix"/>
        <testcase name="lose-last-replica" classname="transaction-mix">
            <failure message="at-least-once was promised, and broke: 17 lost; consistent was promised, and broke: 8 at inconsistent offsets, 6 passed over by a poll">lost-write: record 1 was acknowledged at offset 0 of partition 1 by broker 1, which later lost its disk, in transaction 1, which was committed; offset 0 now holds record 32
lost-write: record 2 was acknowledged at offset 0 of partition 0 by broker 1, which later lost its disk, in transaction 2, which was committed; offset 0 now holds record 35
lost-write: record 3 was acknowledged at offset 0 of partition 2 by broker 1, which later lost its disk, in transaction 3, which was committed; offset 0 now holds record 33
inconsistent-offsets: offset 0 of partition 0 held record 2 when mixer-3 (process 3) read it, and record 35 in the final read
inconsistent-offsets: offset 1 of partition 0 held record 5 when mixer-3 (process 3) read it, and record 38 in the final read
inconsistent-offsets: offset 0 of partition 1 held record 1 when mixer-3 (process 3) read it, and record 32 in the final read
poll-skip: mixer-3 (process 3) was due to read offset 1 of partition 1, and jumped to offset 2 with no seek or rebalance; it missed 1 record, ending with record 36
poll-skip: mixer-3 (process 3) was due to read offset 2 of partition 2, and jumped to offset 3 with no seek or rebalance; it missed 1 record, ending with record 29
poll-skip: mixer-2 (process 2) was due to read offset 1 of partition 1, and jumped to offset 2 with no seek or rebalance; it missed 1 record, ending with record 36
rerun: ackaudit run --workload transaction-mix --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="transaction-mix"/>
        <testcase name="pause-follower" classname="transaction-mix"/>
        <testcase name="pause-leader" classname="transaction-mix"/>
        <testcase name="power-loss" classname="transaction-mix"/>
        <testcase name="restart-all" classname="transaction-mix">
            <error message="promised, and unknown: exactly-once, atomic, isolated, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the last client error was mixer-2: INVALID_TXN_STATE: Failed to end transaction: Broker: Producer attempted a transactional operation in an invalid state; the reads stop short of 2 acknowledged records, such as record 452 (line 2721)">g0: 2 transactions each come before the next: transaction 15 wrote at offset 7 of partition 1, after transaction 14; transaction 14 wrote at offset 12 of partition 2, after transaction 15
g0: 2 transactions each come before the next: transaction 22 wrote at offset 17 of partition 0, after transaction 21; transaction 21 wrote at offset 22 of partition 2, after transaction 22
rerun: ackaudit run --workload transaction-mix --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-producer" classname="transaction-mix"/>
        <testcase name="zombie-producer" classname="transaction-mix"/>
        <testcase name="chaos" classname="transform"/>
        <testcase name="crash-consumer" classname="transform"/>
        <testcase name="crash-producer" classname="transform"/>
        <testcase name="delay-end-txn" classname="transform"/>
        <testcase name="elect-stale-replica" classname="transform"/>
        <testcase name="isolate-leader" classname="transform"/>
        <testcase name="kill-coordinator" classname="transform"/>
        <testcase name="kill-leader" classname="transform"/>
        <testcase name="lose-ack" classname="transform"/>
        <testcase name="lose-all-but-one" classname="transform"/>
        <testcase name="lose-commit" classname="transform"/>
        <testcase name="lose-last-replica" classname="transform">
            <failure message="at-least-once was promised, and broke: 793 lost; consistent was promised, and broke: 405 at inconsistent offsets; promised, and unknown: atomic and isolated; no records were shown to flow after healing: waited 37s 500ms for committed transactions after healing; the last client error was transformer-1: Message consumption error: AutoOffsetReset (Local: No offset to automatically reset to)">lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 443
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 438
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 445
inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-1 (process 3) read it, and record 443 when control-1 (process 114) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-1 (process 3) read it, and record 445 in the final read
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-1 (process 3) read it, and record 447 in the final read
stalled: after healing, a fresh client made progress and the application none: waited 37s 500ms for committed transactions after healing
rerun: ackaudit run --workload transform --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="transform"/>
        <testcase name="pause-follower" classname="transform"/>
        <testcase name="pause-leader" classname="transform"/>
        <testcase name="power-loss" classname="transform"/>
        <testcase name="rebalance" classname="transform"/>
        <testcase name="restart-all" classname="transform">
            <error message="promised, and unknown: exactly-once, atomic, isolated, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the last client error was transformer-1: _FENCED: Failed to add partitions to transaction: Local: This instance has been fenced by a newer instance; the reads stop short of 872 acknowledged records, such as the output of record 2 (line 78)">rerun: ackaudit run --workload transform --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="transform"/>
        <testcase name="stall-producer" classname="transform"/>
        <testcase name="zombie-producer" classname="transform"/>
        <testcase name="chaos" classname="transform-no-rewind"/>
        <testcase name="crash-consumer" classname="transform-no-rewind"/>
        <testcase name="crash-producer" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica" classname="transform-no-rewind"/>
        <testcase name="isolate-leader" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator" classname="transform-no-rewind"/>
        <testcase name="kill-leader" classname="transform-no-rewind"/>
        <testcase name="lose-ack" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one" classname="transform-no-rewind"/>
        <testcase name="lose-commit" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica" classname="transform-no-rewind">
            <failure message="consistent was promised, and broke: 378 at inconsistent offsets; promised, and unknown: at-most-once and atomic; no records were shown to flow after healing: waited 37s 500ms for committed transactions after healing; the last client error was transformer-1: Message consumption error: AutoOffsetReset (Local: No offset to automatically reset to)">inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-2 (process 3) read it, and record 443 when control-1 (process 116) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-2 (process 3) read it, and record 445 when control-1 (process 116) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-2 (process 3) read it, and record 447 when control-1 (process 116) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 443
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 440
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 445
stalled: after healing, a fresh client made progress and the application none: waited 37s 500ms for committed transactions after healing
rerun: ackaudit run --workload transform-no-rewind --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="transform-no-rewind"/>
        <testcase name="pause-follower" classname="transform-no-rewind"/>
        <testcase name="pause-leader" classname="transform-no-rewind"/>
        <testcase name="power-loss" classname="transform-no-rewind"/>
        <testcase name="rebalance" classname="transform-no-rewind"/>
        <testcase name="restart-all" classname="transform-no-rewind">
            <error message="promised, and unknown: at-most-once, atomic, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the last client error was transformer-1: _FENCED: Failed to end transaction: Local: This instance has been fenced by a newer instance; the reads stop short of 862 acknowledged records, such as the output of record 2 (line 88)">rerun: ackaudit run --workload transform-no-rewind --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="transform-no-rewind"/>
        <testcase name="stall-producer" classname="transform-no-rewind"/>
        <testcase name="zombie-producer" classname="transform-no-rewind"/>
        <testcase name="chaos" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer" classname="transform-offsets-outside"/>
        <testcase name="crash-producer" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator" classname="transform-offsets-outside"/>
        <testcase name="kill-leader" classname="transform-offsets-outside"/>
        <testcase name="lose-ack" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one" classname="transform-offsets-outside"/>
        <testcase name="lose-commit" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica" classname="transform-offsets-outside">
            <failure message="at-least-once was promised, and broke: 781 lost; consistent was promised, and broke: 303 at inconsistent offsets">lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 441
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 430
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 443
inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-1 (process 3) read it, and record 441 when transformer-1 (process 4) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-1 (process 3) read it, and record 443 when transformer-1 (process 4) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-1 (process 3) read it, and record 445 when transformer-1 (process 4) read it
reprocessed: the output of record 653 is in the log twice, at offsets 107 and 109 of partition 1 of output; partition 1 of input was revoked from transformer-1 (process 4) and its commit past offset 106 did not go through; offsets were committed outside the transaction
reprocessed: the output of record 655 is in the log twice, at offsets 108 and 110 of partition 1 of output; partition 1 of input was revoked from transformer-1 (process 4) and its commit past offset 107 did not go through; offsets were committed outside the transaction
rerun: ackaudit run --workload transform-offsets-outside --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="transform-offsets-outside"/>
        <testcase name="pause-follower" classname="transform-offsets-outside"/>
        <testcase name="pause-leader" classname="transform-offsets-outside"/>
        <testcase name="power-loss" classname="transform-offsets-outside"/>
        <testcase name="rebalance" classname="transform-offsets-outside"/>
        <testcase name="restart-all" classname="transform-offsets-outside">
            <error message="promised, and unknown: at-least-once, atomic, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the last client error was transformer-2: INVALID_TXN_STATE: Failed to end transaction: Broker: Producer attempted a transactional operation in an invalid state; the reads stop short of 849 acknowledged records, such as the output of record 2 (line 66)">rerun: ackaudit run --workload transform-offsets-outside --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="transform-offsets-outside"/>
        <testcase name="stall-producer" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer" classname="transform-offsets-outside"/>
        <testcase name="chaos" classname="transform-tutorial"/>
        <testcase name="crash-consumer" classname="transform-tutorial"/>
        <testcase name="crash-producer" classname="transform-tutorial"/>
        <testcase name="delay-end-txn" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica" classname="transform-tutorial"/>
        <testcase name="isolate-leader" classname="transform-tutorial"/>
        <testcase name="kill-coordinator" classname="transform-tutorial"/>
        <testcase name="kill-leader" classname="transform-tutorial"/>
        <testcase name="lose-ack" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one" classname="transform-tutorial"/>
        <testcase name="lose-commit" classname="transform-tutorial"/>
        <testcase name="lose-last-replica" classname="transform-tutorial">
            <failure message="consistent was promised, and broke: 277 at inconsistent offsets">inconsistent-offsets: offset 0 of partition 1 of input held record 1 when transformer-1 (process 3) read it, and record 443 when transformer-2 (process 5) read it
inconsistent-offsets: offset 1 of partition 1 of input held record 3 when transformer-1 (process 3) read it, and record 445 when transformer-2 (process 5) read it
inconsistent-offsets: offset 2 of partition 1 of input held record 5 when transformer-1 (process 3) read it, and record 447 when transformer-2 (process 5) read it
lost-write: record 1 was acknowledged at offset 0 of partition 1 of input by broker 1, which later lost its disk; offset 0 now holds record 443
lost-write: record 2 was acknowledged at offset 0 of partition 0 of input by broker 1, which later lost its disk; offset 0 now holds record 440
lost-write: record 3 was acknowledged at offset 1 of partition 1 of input by broker 1, which later lost its disk; offset 1 now holds record 445
unprocessed: record 667, at offset 112 of partition 1 of input, has no committed output, though the group has moved on to offset 136; transaction 16 was aborted, and transformer-2 (process 5) did not rewind; offsets were committed under group ackaudit-transform-tutorial-lose-last-replica-1ab9fdb9.1, not the consumer&apos;s own; auto-commit was left on
unprocessed: record 669, at offset 113 of partition 1 of input, has no committed output, though the group has moved on to offset 136; transaction 16 was aborted, and transformer-2 (process 5) did not rewind; offsets were committed under group ackaudit-transform-tutorial-lose-last-replica-1ab9fdb9.1, not the consumer&apos;s own; auto-commit was left on
unprocessed: record 671, at offset 114 of partition 1 of input, has no committed output, though the group has moved on to offset 136; transaction 16 was aborted, and transformer-2 (process 5) did not rewind; offsets were committed under group ackaudit-transform-tutorial-lose-last-replica-1ab9fdb9.1, not the consumer&apos;s own; auto-commit was left on
rerun: ackaudit run --workload transform-tutorial --nemesis lose-last-replica --target docker --image ackaudit-kafka:4.0.2 --seed 977051</failure>
        </testcase>
        <testcase name="none" classname="transform-tutorial"/>
        <testcase name="pause-follower" classname="transform-tutorial"/>
        <testcase name="pause-leader" classname="transform-tutorial"/>
        <testcase name="power-loss" classname="transform-tutorial"/>
        <testcase name="rebalance" classname="transform-tutorial"/>
        <testcase name="restart-all" classname="transform-tutorial">
            <error message="promised, and unknown: atomic, consistent and live; the cluster was not shown to heal: the cluster did not heal: the group coordinator is not ready: NotCoordinator; the reads stop short of 842 acknowledged records, such as the output of record 1 (line 79)">rerun: ackaudit run --workload transform-tutorial --nemesis restart-all --target docker --image ackaudit-kafka:4.0.2 --seed 977051</error>
        </testcase>
        <testcase name="stall-consumer" classname="transform-tutorial"/>
        <testcase name="stall-producer" classname="transform-tutorial"/>
        <testcase name="zombie-producer" classname="transform-tutorial"/>
    </testsuite>
    <testsuite name="Kafka 4.4.0, java client" tests="407" skipped="0" errors="0" failures="0">
        <testcase name="chaos" classname="acks-0"/>
        <testcase name="elect-stale-replica" classname="acks-0"/>
        <testcase name="fail-back" classname="acks-0"/>
        <testcase name="isolate-leader" classname="acks-0"/>
        <testcase name="kill-leader" classname="acks-0"/>
        <testcase name="lose-all-but-one" classname="acks-0"/>
        <testcase name="lose-last-replica" classname="acks-0"/>
        <testcase name="none" classname="acks-0"/>
        <testcase name="pause-follower" classname="acks-0"/>
        <testcase name="pause-leader" classname="acks-0"/>
        <testcase name="power-loss" classname="acks-0"/>
        <testcase name="restart-all" classname="acks-0"/>
        <testcase name="chaos" classname="acks-1"/>
        <testcase name="crash-producer" classname="acks-1"/>
        <testcase name="elect-stale-replica" classname="acks-1"/>
        <testcase name="fail-back" classname="acks-1"/>
        <testcase name="isolate-leader" classname="acks-1"/>
        <testcase name="kill-leader" classname="acks-1"/>
        <testcase name="lose-ack" classname="acks-1"/>
        <testcase name="lose-all-but-one" classname="acks-1"/>
        <testcase name="lose-last-replica" classname="acks-1"/>
        <testcase name="none" classname="acks-1"/>
        <testcase name="pause-follower" classname="acks-1"/>
        <testcase name="pause-leader" classname="acks-1"/>
        <testcase name="power-loss" classname="acks-1"/>
        <testcase name="restart-all" classname="acks-1"/>
        <testcase name="chaos" classname="acks-1-no-retries"/>
        <testcase name="crash-producer" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-1-no-retries"/>
        <testcase name="fail-back" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader" classname="acks-1-no-retries"/>
        <testcase name="kill-leader" classname="acks-1-no-retries"/>
        <testcase name="lose-ack" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-1-no-retries"/>
        <testcase name="none" classname="acks-1-no-retries"/>
        <testcase name="pause-follower" classname="acks-1-no-retries"/>
        <testcase name="pause-leader" classname="acks-1-no-retries"/>
        <testcase name="power-loss" classname="acks-1-no-retries"/>
        <testcase name="restart-all" classname="acks-1-no-retries"/>
        <testcase name="chaos" classname="acks-all"/>
        <testcase name="crash-producer" classname="acks-all"/>
        <testcase name="elect-stale-replica" classname="acks-all"/>
        <testcase name="fail-back" classname="acks-all"/>
        <testcase name="isolate-leader" classname="acks-all"/>
        <testcase name="kill-leader" classname="acks-all"/>
        <testcase name="lose-ack" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all"/>
        <testcase name="lose-all-but-one" classname="acks-all"/>
        <testcase name="lose-last-replica" classname="acks-all"/>
        <testcase name="none" classname="acks-all"/>
        <testcase name="pause-follower" classname="acks-all"/>
        <testcase name="pause-leader" classname="acks-all"/>
        <testcase name="power-loss" classname="acks-all"/>
        <testcase name="refuse-batch" classname="acks-all"/>
        <testcase name="restart-all" classname="acks-all"/>
        <testcase name="chaos" classname="acks-all-fsync"/>
        <testcase name="crash-producer" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica" classname="acks-all-fsync"/>
        <testcase name="fail-back" classname="acks-all-fsync"/>
        <testcase name="isolate-leader" classname="acks-all-fsync"/>
        <testcase name="kill-leader" classname="acks-all-fsync"/>
        <testcase name="lose-ack" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica" classname="acks-all-fsync"/>
        <testcase name="none" classname="acks-all-fsync"/>
        <testcase name="pause-follower" classname="acks-all-fsync"/>
        <testcase name="pause-leader" classname="acks-all-fsync"/>
        <testcase name="power-loss" classname="acks-all-fsync"/>
        <testcase name="refuse-batch" classname="acks-all-fsync"/>
        <testcase name="restart-all" classname="acks-all-fsync"/>
        <testcase name="chaos" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica" classname="acks-all-min-isr-1"/>
        <testcase name="none" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all" classname="acks-all-min-isr-1"/>
        <testcase name="chaos" classname="acks-all-no-retries"/>
        <testcase name="crash-producer" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-all-no-retries"/>
        <testcase name="fail-back" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader" classname="acks-all-no-retries"/>
        <testcase name="kill-leader" classname="acks-all-no-retries"/>
        <testcase name="lose-ack" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-all-no-retries"/>
        <testcase name="none" classname="acks-all-no-retries"/>
        <testcase name="pause-follower" classname="acks-all-no-retries"/>
        <testcase name="pause-leader" classname="acks-all-no-retries"/>
        <testcase name="power-loss" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch" classname="acks-all-no-retries"/>
        <testcase name="restart-all" classname="acks-all-no-retries"/>
        <testcase name="chaos" classname="acks-all-unclean"/>
        <testcase name="crash-producer" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica" classname="acks-all-unclean"/>
        <testcase name="fail-back" classname="acks-all-unclean"/>
        <testcase name="isolate-leader" classname="acks-all-unclean"/>
        <testcase name="kill-leader" classname="acks-all-unclean"/>
        <testcase name="lose-ack" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica" classname="acks-all-unclean"/>
        <testcase name="none" classname="acks-all-unclean"/>
        <testcase name="pause-follower" classname="acks-all-unclean"/>
        <testcase name="pause-leader" classname="acks-all-unclean"/>
        <testcase name="power-loss" classname="acks-all-unclean"/>
        <testcase name="refuse-batch" classname="acks-all-unclean"/>
        <testcase name="restart-all" classname="acks-all-unclean"/>
        <testcase name="chaos" classname="auto-commit"/>
        <testcase name="crash-consumer" classname="auto-commit"/>
        <testcase name="elect-stale-replica" classname="auto-commit"/>
        <testcase name="isolate-leader" classname="auto-commit"/>
        <testcase name="kill-coordinator" classname="auto-commit"/>
        <testcase name="kill-leader" classname="auto-commit"/>
        <testcase name="lose-ack" classname="auto-commit"/>
        <testcase name="lose-all-but-one" classname="auto-commit"/>
        <testcase name="lose-commit" classname="auto-commit"/>
        <testcase name="lose-last-replica" classname="auto-commit"/>
        <testcase name="none" classname="auto-commit"/>
        <testcase name="pause-follower" classname="auto-commit"/>
        <testcase name="pause-leader" classname="auto-commit"/>
        <testcase name="power-loss" classname="auto-commit"/>
        <testcase name="rebalance" classname="auto-commit"/>
        <testcase name="restart-all" classname="auto-commit"/>
        <testcase name="stall-consumer" classname="auto-commit"/>
        <testcase name="chaos" classname="commit-after"/>
        <testcase name="crash-consumer" classname="commit-after"/>
        <testcase name="elect-stale-replica" classname="commit-after"/>
        <testcase name="isolate-leader" classname="commit-after"/>
        <testcase name="kill-coordinator" classname="commit-after"/>
        <testcase name="kill-leader" classname="commit-after"/>
        <testcase name="lose-ack" classname="commit-after"/>
        <testcase name="lose-all-but-one" classname="commit-after"/>
        <testcase name="lose-commit" classname="commit-after"/>
        <testcase name="lose-last-replica" classname="commit-after"/>
        <testcase name="none" classname="commit-after"/>
        <testcase name="pause-follower" classname="commit-after"/>
        <testcase name="pause-leader" classname="commit-after"/>
        <testcase name="power-loss" classname="commit-after"/>
        <testcase name="rebalance" classname="commit-after"/>
        <testcase name="restart-all" classname="commit-after"/>
        <testcase name="stall-consumer" classname="commit-after"/>
        <testcase name="chaos" classname="commit-before"/>
        <testcase name="crash-consumer" classname="commit-before"/>
        <testcase name="elect-stale-replica" classname="commit-before"/>
        <testcase name="isolate-leader" classname="commit-before"/>
        <testcase name="kill-coordinator" classname="commit-before"/>
        <testcase name="kill-leader" classname="commit-before"/>
        <testcase name="lose-ack" classname="commit-before"/>
        <testcase name="lose-all-but-one" classname="commit-before"/>
        <testcase name="lose-commit" classname="commit-before"/>
        <testcase name="lose-last-replica" classname="commit-before"/>
        <testcase name="none" classname="commit-before"/>
        <testcase name="pause-follower" classname="commit-before"/>
        <testcase name="pause-leader" classname="commit-before"/>
        <testcase name="power-loss" classname="commit-before"/>
        <testcase name="rebalance" classname="commit-before"/>
        <testcase name="restart-all" classname="commit-before"/>
        <testcase name="stall-consumer" classname="commit-before"/>
        <testcase name="chaos" classname="idempotent"/>
        <testcase name="crash-producer" classname="idempotent"/>
        <testcase name="elect-stale-replica" classname="idempotent"/>
        <testcase name="fail-back" classname="idempotent"/>
        <testcase name="isolate-leader" classname="idempotent"/>
        <testcase name="kill-leader" classname="idempotent"/>
        <testcase name="lose-ack" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent"/>
        <testcase name="lose-all-but-one" classname="idempotent"/>
        <testcase name="lose-last-replica" classname="idempotent"/>
        <testcase name="none" classname="idempotent"/>
        <testcase name="pause-follower" classname="idempotent"/>
        <testcase name="pause-leader" classname="idempotent"/>
        <testcase name="power-loss" classname="idempotent"/>
        <testcase name="refuse-batch" classname="idempotent"/>
        <testcase name="restart-all" classname="idempotent"/>
        <testcase name="chaos" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica" classname="idempotent-one-in-flight"/>
        <testcase name="none" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all" classname="idempotent-one-in-flight"/>
        <testcase name="chaos" classname="idempotent-resend"/>
        <testcase name="crash-producer" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica" classname="idempotent-resend"/>
        <testcase name="fail-back" classname="idempotent-resend"/>
        <testcase name="isolate-leader" classname="idempotent-resend"/>
        <testcase name="kill-leader" classname="idempotent-resend"/>
        <testcase name="lose-ack" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one" classname="idempotent-resend"/>
        <testcase name="lose-last-replica" classname="idempotent-resend"/>
        <testcase name="none" classname="idempotent-resend"/>
        <testcase name="pause-follower" classname="idempotent-resend"/>
        <testcase name="pause-leader" classname="idempotent-resend"/>
        <testcase name="power-loss" classname="idempotent-resend"/>
        <testcase name="refuse-batch" classname="idempotent-resend"/>
        <testcase name="restart-all" classname="idempotent-resend"/>
        <testcase name="chaos" classname="inbox-by-id"/>
        <testcase name="crash-consumer" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica" classname="inbox-by-id"/>
        <testcase name="isolate-leader" classname="inbox-by-id"/>
        <testcase name="kill-coordinator" classname="inbox-by-id"/>
        <testcase name="kill-leader" classname="inbox-by-id"/>
        <testcase name="lose-ack" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one" classname="inbox-by-id"/>
        <testcase name="lose-commit" classname="inbox-by-id"/>
        <testcase name="lose-last-replica" classname="inbox-by-id"/>
        <testcase name="none" classname="inbox-by-id"/>
        <testcase name="pause-follower" classname="inbox-by-id"/>
        <testcase name="pause-leader" classname="inbox-by-id"/>
        <testcase name="power-loss" classname="inbox-by-id"/>
        <testcase name="rebalance" classname="inbox-by-id"/>
        <testcase name="restart-all" classname="inbox-by-id"/>
        <testcase name="stall-consumer" classname="inbox-by-id"/>
        <testcase name="chaos" classname="inbox-by-offset"/>
        <testcase name="crash-consumer" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica" classname="inbox-by-offset"/>
        <testcase name="isolate-leader" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator" classname="inbox-by-offset"/>
        <testcase name="kill-leader" classname="inbox-by-offset"/>
        <testcase name="lose-ack" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one" classname="inbox-by-offset"/>
        <testcase name="lose-commit" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica" classname="inbox-by-offset"/>
        <testcase name="none" classname="inbox-by-offset"/>
        <testcase name="pause-follower" classname="inbox-by-offset"/>
        <testcase name="pause-leader" classname="inbox-by-offset"/>
        <testcase name="power-loss" classname="inbox-by-offset"/>
        <testcase name="rebalance" classname="inbox-by-offset"/>
        <testcase name="restart-all" classname="inbox-by-offset"/>
        <testcase name="stall-consumer" classname="inbox-by-offset"/>
        <testcase name="add-partitions" classname="keyed-order"/>
        <testcase name="chaos" classname="keyed-order"/>
        <testcase name="crash-producer" classname="keyed-order"/>
        <testcase name="elect-stale-replica" classname="keyed-order"/>
        <testcase name="fail-back" classname="keyed-order"/>
        <testcase name="isolate-leader" classname="keyed-order"/>
        <testcase name="kill-leader" classname="keyed-order"/>
        <testcase name="lose-ack" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse" classname="keyed-order"/>
        <testcase name="lose-all-but-one" classname="keyed-order"/>
        <testcase name="lose-last-replica" classname="keyed-order"/>
        <testcase name="none" classname="keyed-order"/>
        <testcase name="pause-follower" classname="keyed-order"/>
        <testcase name="pause-leader" classname="keyed-order"/>
        <testcase name="power-loss" classname="keyed-order"/>
        <testcase name="refuse-batch" classname="keyed-order"/>
        <testcase name="restart-all" classname="keyed-order"/>
        <testcase name="chaos" classname="orders-inventory"/>
        <testcase name="crash-producer" classname="orders-inventory"/>
        <testcase name="delay-end-txn" classname="orders-inventory"/>
        <testcase name="elect-stale-replica" classname="orders-inventory"/>
        <testcase name="isolate-leader" classname="orders-inventory"/>
        <testcase name="kill-coordinator" classname="orders-inventory"/>
        <testcase name="kill-leader" classname="orders-inventory"/>
        <testcase name="lose-abort-marker" classname="orders-inventory"/>
        <testcase name="lose-ack" classname="orders-inventory"/>
        <testcase name="lose-all-but-one" classname="orders-inventory"/>
        <testcase name="lose-commit-marker" classname="orders-inventory"/>
        <testcase name="lose-last-replica" classname="orders-inventory"/>
        <testcase name="none" classname="orders-inventory"/>
        <testcase name="pause-follower" classname="orders-inventory"/>
        <testcase name="pause-leader" classname="orders-inventory"/>
        <testcase name="power-loss" classname="orders-inventory"/>
        <testcase name="restart-all" classname="orders-inventory"/>
        <testcase name="stall-producer" classname="orders-inventory"/>
        <testcase name="zombie-producer" classname="orders-inventory"/>
        <testcase name="chaos" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="none" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos" classname="transaction-mix"/>
        <testcase name="crash-producer" classname="transaction-mix"/>
        <testcase name="delay-end-txn" classname="transaction-mix"/>
        <testcase name="elect-stale-replica" classname="transaction-mix"/>
        <testcase name="isolate-leader" classname="transaction-mix"/>
        <testcase name="kill-coordinator" classname="transaction-mix"/>
        <testcase name="kill-leader" classname="transaction-mix"/>
        <testcase name="lose-ack" classname="transaction-mix"/>
        <testcase name="lose-all-but-one" classname="transaction-mix"/>
        <testcase name="lose-last-replica" classname="transaction-mix"/>
        <testcase name="none" classname="transaction-mix"/>
        <testcase name="pause-follower" classname="transaction-mix"/>
        <testcase name="pause-leader" classname="transaction-mix"/>
        <testcase name="power-loss" classname="transaction-mix"/>
        <testcase name="restart-all" classname="transaction-mix"/>
        <testcase name="stall-producer" classname="transaction-mix"/>
        <testcase name="zombie-producer" classname="transaction-mix"/>
        <testcase name="chaos" classname="transform"/>
        <testcase name="crash-consumer" classname="transform"/>
        <testcase name="crash-producer" classname="transform"/>
        <testcase name="delay-end-txn" classname="transform"/>
        <testcase name="elect-stale-replica" classname="transform"/>
        <testcase name="isolate-leader" classname="transform"/>
        <testcase name="kill-coordinator" classname="transform"/>
        <testcase name="kill-leader" classname="transform"/>
        <testcase name="lose-ack" classname="transform"/>
        <testcase name="lose-all-but-one" classname="transform"/>
        <testcase name="lose-commit" classname="transform"/>
        <testcase name="lose-last-replica" classname="transform"/>
        <testcase name="none" classname="transform"/>
        <testcase name="pause-follower" classname="transform"/>
        <testcase name="pause-leader" classname="transform"/>
        <testcase name="power-loss" classname="transform"/>
        <testcase name="rebalance" classname="transform"/>
        <testcase name="restart-all" classname="transform"/>
        <testcase name="stall-consumer" classname="transform"/>
        <testcase name="stall-producer" classname="transform"/>
        <testcase name="zombie-producer" classname="transform"/>
        <testcase name="chaos" classname="transform-no-rewind"/>
        <testcase name="crash-consumer" classname="transform-no-rewind"/>
        <testcase name="crash-producer" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica" classname="transform-no-rewind"/>
        <testcase name="isolate-leader" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator" classname="transform-no-rewind"/>
        <testcase name="kill-leader" classname="transform-no-rewind"/>
        <testcase name="lose-ack" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one" classname="transform-no-rewind"/>
        <testcase name="lose-commit" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica" classname="transform-no-rewind"/>
        <testcase name="none" classname="transform-no-rewind"/>
        <testcase name="pause-follower" classname="transform-no-rewind"/>
        <testcase name="pause-leader" classname="transform-no-rewind"/>
        <testcase name="power-loss" classname="transform-no-rewind"/>
        <testcase name="rebalance" classname="transform-no-rewind"/>
        <testcase name="restart-all" classname="transform-no-rewind"/>
        <testcase name="stall-consumer" classname="transform-no-rewind"/>
        <testcase name="stall-producer" classname="transform-no-rewind"/>
        <testcase name="zombie-producer" classname="transform-no-rewind"/>
        <testcase name="chaos" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer" classname="transform-offsets-outside"/>
        <testcase name="crash-producer" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator" classname="transform-offsets-outside"/>
        <testcase name="kill-leader" classname="transform-offsets-outside"/>
        <testcase name="lose-ack" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one" classname="transform-offsets-outside"/>
        <testcase name="lose-commit" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica" classname="transform-offsets-outside"/>
        <testcase name="none" classname="transform-offsets-outside"/>
        <testcase name="pause-follower" classname="transform-offsets-outside"/>
        <testcase name="pause-leader" classname="transform-offsets-outside"/>
        <testcase name="power-loss" classname="transform-offsets-outside"/>
        <testcase name="rebalance" classname="transform-offsets-outside"/>
        <testcase name="restart-all" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer" classname="transform-offsets-outside"/>
        <testcase name="stall-producer" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer" classname="transform-offsets-outside"/>
        <testcase name="chaos" classname="transform-tutorial"/>
        <testcase name="crash-consumer" classname="transform-tutorial"/>
        <testcase name="crash-producer" classname="transform-tutorial"/>
        <testcase name="delay-end-txn" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica" classname="transform-tutorial"/>
        <testcase name="isolate-leader" classname="transform-tutorial"/>
        <testcase name="kill-coordinator" classname="transform-tutorial"/>
        <testcase name="kill-leader" classname="transform-tutorial"/>
        <testcase name="lose-ack" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one" classname="transform-tutorial"/>
        <testcase name="lose-commit" classname="transform-tutorial"/>
        <testcase name="lose-last-replica" classname="transform-tutorial"/>
        <testcase name="none" classname="transform-tutorial"/>
        <testcase name="pause-follower" classname="transform-tutorial"/>
        <testcase name="pause-leader" classname="transform-tutorial"/>
        <testcase name="power-loss" classname="transform-tutorial"/>
        <testcase name="rebalance" classname="transform-tutorial"/>
        <testcase name="restart-all" classname="transform-tutorial"/>
        <testcase name="stall-consumer" classname="transform-tutorial"/>
        <testcase name="stall-producer" classname="transform-tutorial"/>
        <testcase name="zombie-producer" classname="transform-tutorial"/>
    </testsuite>
    <testsuite name="Embedded broker" tests="2120" skipped="0" errors="0" failures="0">
        <testcase name="chaos" classname="acks-0"/>
        <testcase name="chaos (run 2)" classname="acks-0"/>
        <testcase name="chaos (run 3)" classname="acks-0"/>
        <testcase name="chaos (run 4)" classname="acks-0"/>
        <testcase name="chaos (run 5)" classname="acks-0"/>
        <testcase name="elect-stale-replica" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-0"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-0"/>
        <testcase name="fail-back" classname="acks-0"/>
        <testcase name="fail-back (run 2)" classname="acks-0"/>
        <testcase name="fail-back (run 3)" classname="acks-0"/>
        <testcase name="fail-back (run 4)" classname="acks-0"/>
        <testcase name="fail-back (run 5)" classname="acks-0"/>
        <testcase name="isolate-leader" classname="acks-0"/>
        <testcase name="isolate-leader (run 2)" classname="acks-0"/>
        <testcase name="isolate-leader (run 3)" classname="acks-0"/>
        <testcase name="isolate-leader (run 4)" classname="acks-0"/>
        <testcase name="isolate-leader (run 5)" classname="acks-0"/>
        <testcase name="kill-leader" classname="acks-0"/>
        <testcase name="kill-leader (run 2)" classname="acks-0"/>
        <testcase name="kill-leader (run 3)" classname="acks-0"/>
        <testcase name="kill-leader (run 4)" classname="acks-0"/>
        <testcase name="kill-leader (run 5)" classname="acks-0"/>
        <testcase name="lose-all-but-one" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-0"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-0"/>
        <testcase name="lose-last-replica" classname="acks-0"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-0"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-0"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-0"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-0"/>
        <testcase name="none" classname="acks-0"/>
        <testcase name="none (run 2)" classname="acks-0"/>
        <testcase name="none (run 3)" classname="acks-0"/>
        <testcase name="none (run 4)" classname="acks-0"/>
        <testcase name="none (run 5)" classname="acks-0"/>
        <testcase name="pause-follower" classname="acks-0"/>
        <testcase name="pause-follower (run 2)" classname="acks-0"/>
        <testcase name="pause-follower (run 3)" classname="acks-0"/>
        <testcase name="pause-follower (run 4)" classname="acks-0"/>
        <testcase name="pause-follower (run 5)" classname="acks-0"/>
        <testcase name="pause-leader" classname="acks-0"/>
        <testcase name="pause-leader (run 2)" classname="acks-0"/>
        <testcase name="pause-leader (run 3)" classname="acks-0"/>
        <testcase name="pause-leader (run 4)" classname="acks-0"/>
        <testcase name="pause-leader (run 5)" classname="acks-0"/>
        <testcase name="power-loss" classname="acks-0"/>
        <testcase name="power-loss (run 2)" classname="acks-0"/>
        <testcase name="power-loss (run 3)" classname="acks-0"/>
        <testcase name="power-loss (run 4)" classname="acks-0"/>
        <testcase name="power-loss (run 5)" classname="acks-0"/>
        <testcase name="restart-all" classname="acks-0"/>
        <testcase name="restart-all (run 2)" classname="acks-0"/>
        <testcase name="restart-all (run 3)" classname="acks-0"/>
        <testcase name="restart-all (run 4)" classname="acks-0"/>
        <testcase name="restart-all (run 5)" classname="acks-0"/>
        <testcase name="chaos" classname="acks-1"/>
        <testcase name="chaos (run 2)" classname="acks-1"/>
        <testcase name="chaos (run 3)" classname="acks-1"/>
        <testcase name="chaos (run 4)" classname="acks-1"/>
        <testcase name="chaos (run 5)" classname="acks-1"/>
        <testcase name="crash-producer" classname="acks-1"/>
        <testcase name="crash-producer (run 2)" classname="acks-1"/>
        <testcase name="crash-producer (run 3)" classname="acks-1"/>
        <testcase name="crash-producer (run 4)" classname="acks-1"/>
        <testcase name="crash-producer (run 5)" classname="acks-1"/>
        <testcase name="elect-stale-replica" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-1"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-1"/>
        <testcase name="fail-back" classname="acks-1"/>
        <testcase name="fail-back (run 2)" classname="acks-1"/>
        <testcase name="fail-back (run 3)" classname="acks-1"/>
        <testcase name="fail-back (run 4)" classname="acks-1"/>
        <testcase name="fail-back (run 5)" classname="acks-1"/>
        <testcase name="isolate-leader" classname="acks-1"/>
        <testcase name="isolate-leader (run 2)" classname="acks-1"/>
        <testcase name="isolate-leader (run 3)" classname="acks-1"/>
        <testcase name="isolate-leader (run 4)" classname="acks-1"/>
        <testcase name="isolate-leader (run 5)" classname="acks-1"/>
        <testcase name="kill-leader" classname="acks-1"/>
        <testcase name="kill-leader (run 2)" classname="acks-1"/>
        <testcase name="kill-leader (run 3)" classname="acks-1"/>
        <testcase name="kill-leader (run 4)" classname="acks-1"/>
        <testcase name="kill-leader (run 5)" classname="acks-1"/>
        <testcase name="lose-ack" classname="acks-1"/>
        <testcase name="lose-ack (run 2)" classname="acks-1"/>
        <testcase name="lose-ack (run 3)" classname="acks-1"/>
        <testcase name="lose-ack (run 4)" classname="acks-1"/>
        <testcase name="lose-ack (run 5)" classname="acks-1"/>
        <testcase name="lose-all-but-one" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-1"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-1"/>
        <testcase name="lose-last-replica" classname="acks-1"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-1"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-1"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-1"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-1"/>
        <testcase name="none" classname="acks-1"/>
        <testcase name="none (run 2)" classname="acks-1"/>
        <testcase name="none (run 3)" classname="acks-1"/>
        <testcase name="none (run 4)" classname="acks-1"/>
        <testcase name="none (run 5)" classname="acks-1"/>
        <testcase name="pause-follower" classname="acks-1"/>
        <testcase name="pause-follower (run 2)" classname="acks-1"/>
        <testcase name="pause-follower (run 3)" classname="acks-1"/>
        <testcase name="pause-follower (run 4)" classname="acks-1"/>
        <testcase name="pause-follower (run 5)" classname="acks-1"/>
        <testcase name="pause-leader" classname="acks-1"/>
        <testcase name="pause-leader (run 2)" classname="acks-1"/>
        <testcase name="pause-leader (run 3)" classname="acks-1"/>
        <testcase name="pause-leader (run 4)" classname="acks-1"/>
        <testcase name="pause-leader (run 5)" classname="acks-1"/>
        <testcase name="power-loss" classname="acks-1"/>
        <testcase name="power-loss (run 2)" classname="acks-1"/>
        <testcase name="power-loss (run 3)" classname="acks-1"/>
        <testcase name="power-loss (run 4)" classname="acks-1"/>
        <testcase name="power-loss (run 5)" classname="acks-1"/>
        <testcase name="restart-all" classname="acks-1"/>
        <testcase name="restart-all (run 2)" classname="acks-1"/>
        <testcase name="restart-all (run 3)" classname="acks-1"/>
        <testcase name="restart-all (run 4)" classname="acks-1"/>
        <testcase name="restart-all (run 5)" classname="acks-1"/>
        <testcase name="chaos" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 2)" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 3)" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 4)" classname="acks-1-no-retries"/>
        <testcase name="chaos (run 5)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 2)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 3)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 4)" classname="acks-1-no-retries"/>
        <testcase name="crash-producer (run 5)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-1-no-retries"/>
        <testcase name="fail-back" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 2)" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 3)" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 4)" classname="acks-1-no-retries"/>
        <testcase name="fail-back (run 5)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 2)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 3)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 4)" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader (run 5)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 2)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 3)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 4)" classname="acks-1-no-retries"/>
        <testcase name="kill-leader (run 5)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 2)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 3)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 4)" classname="acks-1-no-retries"/>
        <testcase name="lose-ack (run 5)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-1-no-retries"/>
        <testcase name="none" classname="acks-1-no-retries"/>
        <testcase name="none (run 2)" classname="acks-1-no-retries"/>
        <testcase name="none (run 3)" classname="acks-1-no-retries"/>
        <testcase name="none (run 4)" classname="acks-1-no-retries"/>
        <testcase name="none (run 5)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 2)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 3)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 4)" classname="acks-1-no-retries"/>
        <testcase name="pause-follower (run 5)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 2)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 3)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 4)" classname="acks-1-no-retries"/>
        <testcase name="pause-leader (run 5)" classname="acks-1-no-retries"/>
        <testcase name="power-loss" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 2)" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 3)" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 4)" classname="acks-1-no-retries"/>
        <testcase name="power-loss (run 5)" classname="acks-1-no-retries"/>
        <testcase name="restart-all" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 2)" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 3)" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 4)" classname="acks-1-no-retries"/>
        <testcase name="restart-all (run 5)" classname="acks-1-no-retries"/>
        <testcase name="chaos" classname="acks-all"/>
        <testcase name="chaos (run 2)" classname="acks-all"/>
        <testcase name="chaos (run 3)" classname="acks-all"/>
        <testcase name="chaos (run 4)" classname="acks-all"/>
        <testcase name="chaos (run 5)" classname="acks-all"/>
        <testcase name="crash-producer" classname="acks-all"/>
        <testcase name="crash-producer (run 2)" classname="acks-all"/>
        <testcase name="crash-producer (run 3)" classname="acks-all"/>
        <testcase name="crash-producer (run 4)" classname="acks-all"/>
        <testcase name="crash-producer (run 5)" classname="acks-all"/>
        <testcase name="elect-stale-replica" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-all"/>
        <testcase name="fail-back" classname="acks-all"/>
        <testcase name="fail-back (run 2)" classname="acks-all"/>
        <testcase name="fail-back (run 3)" classname="acks-all"/>
        <testcase name="fail-back (run 4)" classname="acks-all"/>
        <testcase name="fail-back (run 5)" classname="acks-all"/>
        <testcase name="isolate-leader" classname="acks-all"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all"/>
        <testcase name="isolate-leader (run 5)" classname="acks-all"/>
        <testcase name="kill-leader" classname="acks-all"/>
        <testcase name="kill-leader (run 2)" classname="acks-all"/>
        <testcase name="kill-leader (run 3)" classname="acks-all"/>
        <testcase name="kill-leader (run 4)" classname="acks-all"/>
        <testcase name="kill-leader (run 5)" classname="acks-all"/>
        <testcase name="lose-ack" classname="acks-all"/>
        <testcase name="lose-ack (run 2)" classname="acks-all"/>
        <testcase name="lose-ack (run 3)" classname="acks-all"/>
        <testcase name="lose-ack (run 4)" classname="acks-all"/>
        <testcase name="lose-ack (run 5)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="acks-all"/>
        <testcase name="lose-all-but-one" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-all"/>
        <testcase name="lose-last-replica" classname="acks-all"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-all"/>
        <testcase name="none" classname="acks-all"/>
        <testcase name="none (run 2)" classname="acks-all"/>
        <testcase name="none (run 3)" classname="acks-all"/>
        <testcase name="none (run 4)" classname="acks-all"/>
        <testcase name="none (run 5)" classname="acks-all"/>
        <testcase name="pause-follower" classname="acks-all"/>
        <testcase name="pause-follower (run 2)" classname="acks-all"/>
        <testcase name="pause-follower (run 3)" classname="acks-all"/>
        <testcase name="pause-follower (run 4)" classname="acks-all"/>
        <testcase name="pause-follower (run 5)" classname="acks-all"/>
        <testcase name="pause-leader" classname="acks-all"/>
        <testcase name="pause-leader (run 2)" classname="acks-all"/>
        <testcase name="pause-leader (run 3)" classname="acks-all"/>
        <testcase name="pause-leader (run 4)" classname="acks-all"/>
        <testcase name="pause-leader (run 5)" classname="acks-all"/>
        <testcase name="power-loss" classname="acks-all"/>
        <testcase name="power-loss (run 2)" classname="acks-all"/>
        <testcase name="power-loss (run 3)" classname="acks-all"/>
        <testcase name="power-loss (run 4)" classname="acks-all"/>
        <testcase name="power-loss (run 5)" classname="acks-all"/>
        <testcase name="refuse-batch" classname="acks-all"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all"/>
        <testcase name="refuse-batch (run 5)" classname="acks-all"/>
        <testcase name="restart-all" classname="acks-all"/>
        <testcase name="restart-all (run 2)" classname="acks-all"/>
        <testcase name="restart-all (run 3)" classname="acks-all"/>
        <testcase name="restart-all (run 4)" classname="acks-all"/>
        <testcase name="restart-all (run 5)" classname="acks-all"/>
        <testcase name="chaos" classname="acks-all-fsync"/>
        <testcase name="chaos (run 2)" classname="acks-all-fsync"/>
        <testcase name="chaos (run 3)" classname="acks-all-fsync"/>
        <testcase name="chaos (run 4)" classname="acks-all-fsync"/>
        <testcase name="chaos (run 5)" classname="acks-all-fsync"/>
        <testcase name="crash-producer" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-fsync"/>
        <testcase name="crash-producer (run 5)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-all-fsync"/>
        <testcase name="fail-back" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 2)" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 3)" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 4)" classname="acks-all-fsync"/>
        <testcase name="fail-back (run 5)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-fsync"/>
        <testcase name="isolate-leader (run 5)" classname="acks-all-fsync"/>
        <testcase name="kill-leader" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-fsync"/>
        <testcase name="kill-leader (run 5)" classname="acks-all-fsync"/>
        <testcase name="lose-ack" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-ack (run 5)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-all-fsync"/>
        <testcase name="none" classname="acks-all-fsync"/>
        <testcase name="none (run 2)" classname="acks-all-fsync"/>
        <testcase name="none (run 3)" classname="acks-all-fsync"/>
        <testcase name="none (run 4)" classname="acks-all-fsync"/>
        <testcase name="none (run 5)" classname="acks-all-fsync"/>
        <testcase name="pause-follower" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-fsync"/>
        <testcase name="pause-follower (run 5)" classname="acks-all-fsync"/>
        <testcase name="pause-leader" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-fsync"/>
        <testcase name="pause-leader (run 5)" classname="acks-all-fsync"/>
        <testcase name="power-loss" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 2)" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 3)" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 4)" classname="acks-all-fsync"/>
        <testcase name="power-loss (run 5)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all-fsync"/>
        <testcase name="refuse-batch (run 5)" classname="acks-all-fsync"/>
        <testcase name="restart-all" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 2)" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 3)" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 4)" classname="acks-all-fsync"/>
        <testcase name="restart-all (run 5)" classname="acks-all-fsync"/>
        <testcase name="chaos" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="none" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="none (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 2)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 3)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 4)" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all (run 5)" classname="acks-all-min-isr-1"/>
        <testcase name="chaos" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 2)" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 3)" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 4)" classname="acks-all-no-retries"/>
        <testcase name="chaos (run 5)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-no-retries"/>
        <testcase name="crash-producer (run 5)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-all-no-retries"/>
        <testcase name="fail-back" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 2)" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 3)" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 4)" classname="acks-all-no-retries"/>
        <testcase name="fail-back (run 5)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader (run 5)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-no-retries"/>
        <testcase name="kill-leader (run 5)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack (run 5)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-all-no-retries"/>
        <testcase name="none" classname="acks-all-no-retries"/>
        <testcase name="none (run 2)" classname="acks-all-no-retries"/>
        <testcase name="none (run 3)" classname="acks-all-no-retries"/>
        <testcase name="none (run 4)" classname="acks-all-no-retries"/>
        <testcase name="none (run 5)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-no-retries"/>
        <testcase name="pause-follower (run 5)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-no-retries"/>
        <testcase name="pause-leader (run 5)" classname="acks-all-no-retries"/>
        <testcase name="power-loss" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 2)" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 3)" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 4)" classname="acks-all-no-retries"/>
        <testcase name="power-loss (run 5)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch (run 5)" classname="acks-all-no-retries"/>
        <testcase name="restart-all" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 2)" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 3)" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 4)" classname="acks-all-no-retries"/>
        <testcase name="restart-all (run 5)" classname="acks-all-no-retries"/>
        <testcase name="chaos" classname="acks-all-unclean"/>
        <testcase name="chaos (run 2)" classname="acks-all-unclean"/>
        <testcase name="chaos (run 3)" classname="acks-all-unclean"/>
        <testcase name="chaos (run 4)" classname="acks-all-unclean"/>
        <testcase name="chaos (run 5)" classname="acks-all-unclean"/>
        <testcase name="crash-producer" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 2)" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 3)" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 4)" classname="acks-all-unclean"/>
        <testcase name="crash-producer (run 5)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 2)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 3)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 4)" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica (run 5)" classname="acks-all-unclean"/>
        <testcase name="fail-back" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 2)" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 3)" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 4)" classname="acks-all-unclean"/>
        <testcase name="fail-back (run 5)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 2)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 3)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 4)" classname="acks-all-unclean"/>
        <testcase name="isolate-leader (run 5)" classname="acks-all-unclean"/>
        <testcase name="kill-leader" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 2)" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 3)" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 4)" classname="acks-all-unclean"/>
        <testcase name="kill-leader (run 5)" classname="acks-all-unclean"/>
        <testcase name="lose-ack" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-ack (run 5)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one (run 5)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 2)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 3)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 4)" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica (run 5)" classname="acks-all-unclean"/>
        <testcase name="none" classname="acks-all-unclean"/>
        <testcase name="none (run 2)" classname="acks-all-unclean"/>
        <testcase name="none (run 3)" classname="acks-all-unclean"/>
        <testcase name="none (run 4)" classname="acks-all-unclean"/>
        <testcase name="none (run 5)" classname="acks-all-unclean"/>
        <testcase name="pause-follower" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 2)" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 3)" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 4)" classname="acks-all-unclean"/>
        <testcase name="pause-follower (run 5)" classname="acks-all-unclean"/>
        <testcase name="pause-leader" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 2)" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 3)" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 4)" classname="acks-all-unclean"/>
        <testcase name="pause-leader (run 5)" classname="acks-all-unclean"/>
        <testcase name="power-loss" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 2)" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 3)" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 4)" classname="acks-all-unclean"/>
        <testcase name="power-loss (run 5)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 2)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 3)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 4)" classname="acks-all-unclean"/>
        <testcase name="refuse-batch (run 5)" classname="acks-all-unclean"/>
        <testcase name="restart-all" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 2)" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 3)" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 4)" classname="acks-all-unclean"/>
        <testcase name="restart-all (run 5)" classname="acks-all-unclean"/>
        <testcase name="chaos" classname="auto-commit"/>
        <testcase name="chaos (run 2)" classname="auto-commit"/>
        <testcase name="chaos (run 3)" classname="auto-commit"/>
        <testcase name="chaos (run 4)" classname="auto-commit"/>
        <testcase name="chaos (run 5)" classname="auto-commit"/>
        <testcase name="crash-consumer" classname="auto-commit"/>
        <testcase name="crash-consumer (run 2)" classname="auto-commit"/>
        <testcase name="crash-consumer (run 3)" classname="auto-commit"/>
        <testcase name="crash-consumer (run 4)" classname="auto-commit"/>
        <testcase name="crash-consumer (run 5)" classname="auto-commit"/>
        <testcase name="elect-stale-replica" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 2)" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 3)" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 4)" classname="auto-commit"/>
        <testcase name="elect-stale-replica (run 5)" classname="auto-commit"/>
        <testcase name="isolate-leader" classname="auto-commit"/>
        <testcase name="isolate-leader (run 2)" classname="auto-commit"/>
        <testcase name="isolate-leader (run 3)" classname="auto-commit"/>
        <testcase name="isolate-leader (run 4)" classname="auto-commit"/>
        <testcase name="isolate-leader (run 5)" classname="auto-commit"/>
        <testcase name="kill-coordinator" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 2)" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 3)" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 4)" classname="auto-commit"/>
        <testcase name="kill-coordinator (run 5)" classname="auto-commit"/>
        <testcase name="kill-leader" classname="auto-commit"/>
        <testcase name="kill-leader (run 2)" classname="auto-commit"/>
        <testcase name="kill-leader (run 3)" classname="auto-commit"/>
        <testcase name="kill-leader (run 4)" classname="auto-commit"/>
        <testcase name="kill-leader (run 5)" classname="auto-commit"/>
        <testcase name="lose-ack" classname="auto-commit"/>
        <testcase name="lose-ack (run 2)" classname="auto-commit"/>
        <testcase name="lose-ack (run 3)" classname="auto-commit"/>
        <testcase name="lose-ack (run 4)" classname="auto-commit"/>
        <testcase name="lose-ack (run 5)" classname="auto-commit"/>
        <testcase name="lose-all-but-one" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 2)" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 3)" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 4)" classname="auto-commit"/>
        <testcase name="lose-all-but-one (run 5)" classname="auto-commit"/>
        <testcase name="lose-commit" classname="auto-commit"/>
        <testcase name="lose-commit (run 2)" classname="auto-commit"/>
        <testcase name="lose-commit (run 3)" classname="auto-commit"/>
        <testcase name="lose-commit (run 4)" classname="auto-commit"/>
        <testcase name="lose-commit (run 5)" classname="auto-commit"/>
        <testcase name="lose-last-replica" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 2)" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 3)" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 4)" classname="auto-commit"/>
        <testcase name="lose-last-replica (run 5)" classname="auto-commit"/>
        <testcase name="none" classname="auto-commit"/>
        <testcase name="none (run 2)" classname="auto-commit"/>
        <testcase name="none (run 3)" classname="auto-commit"/>
        <testcase name="none (run 4)" classname="auto-commit"/>
        <testcase name="none (run 5)" classname="auto-commit"/>
        <testcase name="pause-follower" classname="auto-commit"/>
        <testcase name="pause-follower (run 2)" classname="auto-commit"/>
        <testcase name="pause-follower (run 3)" classname="auto-commit"/>
        <testcase name="pause-follower (run 4)" classname="auto-commit"/>
        <testcase name="pause-follower (run 5)" classname="auto-commit"/>
        <testcase name="pause-leader" classname="auto-commit"/>
        <testcase name="pause-leader (run 2)" classname="auto-commit"/>
        <testcase name="pause-leader (run 3)" classname="auto-commit"/>
        <testcase name="pause-leader (run 4)" classname="auto-commit"/>
        <testcase name="pause-leader (run 5)" classname="auto-commit"/>
        <testcase name="power-loss" classname="auto-commit"/>
        <testcase name="power-loss (run 2)" classname="auto-commit"/>
        <testcase name="power-loss (run 3)" classname="auto-commit"/>
        <testcase name="power-loss (run 4)" classname="auto-commit"/>
        <testcase name="power-loss (run 5)" classname="auto-commit"/>
        <testcase name="rebalance" classname="auto-commit"/>
        <testcase name="rebalance (run 2)" classname="auto-commit"/>
        <testcase name="rebalance (run 3)" classname="auto-commit"/>
        <testcase name="rebalance (run 4)" classname="auto-commit"/>
        <testcase name="rebalance (run 5)" classname="auto-commit"/>
        <testcase name="restart-all" classname="auto-commit"/>
        <testcase name="restart-all (run 2)" classname="auto-commit"/>
        <testcase name="restart-all (run 3)" classname="auto-commit"/>
        <testcase name="restart-all (run 4)" classname="auto-commit"/>
        <testcase name="restart-all (run 5)" classname="auto-commit"/>
        <testcase name="stall-consumer" classname="auto-commit"/>
        <testcase name="stall-consumer (run 2)" classname="auto-commit"/>
        <testcase name="stall-consumer (run 3)" classname="auto-commit"/>
        <testcase name="stall-consumer (run 4)" classname="auto-commit"/>
        <testcase name="stall-consumer (run 5)" classname="auto-commit"/>
        <testcase name="chaos" classname="commit-after"/>
        <testcase name="chaos (run 2)" classname="commit-after"/>
        <testcase name="chaos (run 3)" classname="commit-after"/>
        <testcase name="chaos (run 4)" classname="commit-after"/>
        <testcase name="chaos (run 5)" classname="commit-after"/>
        <testcase name="crash-consumer" classname="commit-after"/>
        <testcase name="crash-consumer (run 2)" classname="commit-after"/>
        <testcase name="crash-consumer (run 3)" classname="commit-after"/>
        <testcase name="crash-consumer (run 4)" classname="commit-after"/>
        <testcase name="crash-consumer (run 5)" classname="commit-after"/>
        <testcase name="elect-stale-replica" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 2)" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 3)" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 4)" classname="commit-after"/>
        <testcase name="elect-stale-replica (run 5)" classname="commit-after"/>
        <testcase name="isolate-leader" classname="commit-after"/>
        <testcase name="isolate-leader (run 2)" classname="commit-after"/>
        <testcase name="isolate-leader (run 3)" classname="commit-after"/>
        <testcase name="isolate-leader (run 4)" classname="commit-after"/>
        <testcase name="isolate-leader (run 5)" classname="commit-after"/>
        <testcase name="kill-coordinator" classname="commit-after"/>
        <testcase name="kill-coordinator (run 2)" classname="commit-after"/>
        <testcase name="kill-coordinator (run 3)" classname="commit-after"/>
        <testcase name="kill-coordinator (run 4)" classname="commit-after"/>
        <testcase name="kill-coordinator (run 5)" classname="commit-after"/>
        <testcase name="kill-leader" classname="commit-after"/>
        <testcase name="kill-leader (run 2)" classname="commit-after"/>
        <testcase name="kill-leader (run 3)" classname="commit-after"/>
        <testcase name="kill-leader (run 4)" classname="commit-after"/>
        <testcase name="kill-leader (run 5)" classname="commit-after"/>
        <testcase name="lose-ack" classname="commit-after"/>
        <testcase name="lose-ack (run 2)" classname="commit-after"/>
        <testcase name="lose-ack (run 3)" classname="commit-after"/>
        <testcase name="lose-ack (run 4)" classname="commit-after"/>
        <testcase name="lose-ack (run 5)" classname="commit-after"/>
        <testcase name="lose-all-but-one" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 2)" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 3)" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 4)" classname="commit-after"/>
        <testcase name="lose-all-but-one (run 5)" classname="commit-after"/>
        <testcase name="lose-commit" classname="commit-after"/>
        <testcase name="lose-commit (run 2)" classname="commit-after"/>
        <testcase name="lose-commit (run 3)" classname="commit-after"/>
        <testcase name="lose-commit (run 4)" classname="commit-after"/>
        <testcase name="lose-commit (run 5)" classname="commit-after"/>
        <testcase name="lose-last-replica" classname="commit-after"/>
        <testcase name="lose-last-replica (run 2)" classname="commit-after"/>
        <testcase name="lose-last-replica (run 3)" classname="commit-after"/>
        <testcase name="lose-last-replica (run 4)" classname="commit-after"/>
        <testcase name="lose-last-replica (run 5)" classname="commit-after"/>
        <testcase name="none" classname="commit-after"/>
        <testcase name="none (run 2)" classname="commit-after"/>
        <testcase name="none (run 3)" classname="commit-after"/>
        <testcase name="none (run 4)" classname="commit-after"/>
        <testcase name="none (run 5)" classname="commit-after"/>
        <testcase name="pause-follower" classname="commit-after"/>
        <testcase name="pause-follower (run 2)" classname="commit-after"/>
        <testcase name="pause-follower (run 3)" classname="commit-after"/>
        <testcase name="pause-follower (run 4)" classname="commit-after"/>
        <testcase name="pause-follower (run 5)" classname="commit-after"/>
        <testcase name="pause-leader" classname="commit-after"/>
        <testcase name="pause-leader (run 2)" classname="commit-after"/>
        <testcase name="pause-leader (run 3)" classname="commit-after"/>
        <testcase name="pause-leader (run 4)" classname="commit-after"/>
        <testcase name="pause-leader (run 5)" classname="commit-after"/>
        <testcase name="power-loss" classname="commit-after"/>
        <testcase name="power-loss (run 2)" classname="commit-after"/>
        <testcase name="power-loss (run 3)" classname="commit-after"/>
        <testcase name="power-loss (run 4)" classname="commit-after"/>
        <testcase name="power-loss (run 5)" classname="commit-after"/>
        <testcase name="rebalance" classname="commit-after"/>
        <testcase name="rebalance (run 2)" classname="commit-after"/>
        <testcase name="rebalance (run 3)" classname="commit-after"/>
        <testcase name="rebalance (run 4)" classname="commit-after"/>
        <testcase name="rebalance (run 5)" classname="commit-after"/>
        <testcase name="restart-all" classname="commit-after"/>
        <testcase name="restart-all (run 2)" classname="commit-after"/>
        <testcase name="restart-all (run 3)" classname="commit-after"/>
        <testcase name="restart-all (run 4)" classname="commit-after"/>
        <testcase name="restart-all (run 5)" classname="commit-after"/>
        <testcase name="stall-consumer" classname="commit-after"/>
        <testcase name="stall-consumer (run 2)" classname="commit-after"/>
        <testcase name="stall-consumer (run 3)" classname="commit-after"/>
        <testcase name="stall-consumer (run 4)" classname="commit-after"/>
        <testcase name="stall-consumer (run 5)" classname="commit-after"/>
        <testcase name="chaos" classname="commit-before"/>
        <testcase name="chaos (run 2)" classname="commit-before"/>
        <testcase name="chaos (run 3)" classname="commit-before"/>
        <testcase name="chaos (run 4)" classname="commit-before"/>
        <testcase name="chaos (run 5)" classname="commit-before"/>
        <testcase name="crash-consumer" classname="commit-before"/>
        <testcase name="crash-consumer (run 2)" classname="commit-before"/>
        <testcase name="crash-consumer (run 3)" classname="commit-before"/>
        <testcase name="crash-consumer (run 4)" classname="commit-before"/>
        <testcase name="crash-consumer (run 5)" classname="commit-before"/>
        <testcase name="elect-stale-replica" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 2)" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 3)" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 4)" classname="commit-before"/>
        <testcase name="elect-stale-replica (run 5)" classname="commit-before"/>
        <testcase name="isolate-leader" classname="commit-before"/>
        <testcase name="isolate-leader (run 2)" classname="commit-before"/>
        <testcase name="isolate-leader (run 3)" classname="commit-before"/>
        <testcase name="isolate-leader (run 4)" classname="commit-before"/>
        <testcase name="isolate-leader (run 5)" classname="commit-before"/>
        <testcase name="kill-coordinator" classname="commit-before"/>
        <testcase name="kill-coordinator (run 2)" classname="commit-before"/>
        <testcase name="kill-coordinator (run 3)" classname="commit-before"/>
        <testcase name="kill-coordinator (run 4)" classname="commit-before"/>
        <testcase name="kill-coordinator (run 5)" classname="commit-before"/>
        <testcase name="kill-leader" classname="commit-before"/>
        <testcase name="kill-leader (run 2)" classname="commit-before"/>
        <testcase name="kill-leader (run 3)" classname="commit-before"/>
        <testcase name="kill-leader (run 4)" classname="commit-before"/>
        <testcase name="kill-leader (run 5)" classname="commit-before"/>
        <testcase name="lose-ack" classname="commit-before"/>
        <testcase name="lose-ack (run 2)" classname="commit-before"/>
        <testcase name="lose-ack (run 3)" classname="commit-before"/>
        <testcase name="lose-ack (run 4)" classname="commit-before"/>
        <testcase name="lose-ack (run 5)" classname="commit-before"/>
        <testcase name="lose-all-but-one" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 2)" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 3)" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 4)" classname="commit-before"/>
        <testcase name="lose-all-but-one (run 5)" classname="commit-before"/>
        <testcase name="lose-commit" classname="commit-before"/>
        <testcase name="lose-commit (run 2)" classname="commit-before"/>
        <testcase name="lose-commit (run 3)" classname="commit-before"/>
        <testcase name="lose-commit (run 4)" classname="commit-before"/>
        <testcase name="lose-commit (run 5)" classname="commit-before"/>
        <testcase name="lose-last-replica" classname="commit-before"/>
        <testcase name="lose-last-replica (run 2)" classname="commit-before"/>
        <testcase name="lose-last-replica (run 3)" classname="commit-before"/>
        <testcase name="lose-last-replica (run 4)" classname="commit-before"/>
        <testcase name="lose-last-replica (run 5)" classname="commit-before"/>
        <testcase name="none" classname="commit-before"/>
        <testcase name="none (run 2)" classname="commit-before"/>
        <testcase name="none (run 3)" classname="commit-before"/>
        <testcase name="none (run 4)" classname="commit-before"/>
        <testcase name="none (run 5)" classname="commit-before"/>
        <testcase name="pause-follower" classname="commit-before"/>
        <testcase name="pause-follower (run 2)" classname="commit-before"/>
        <testcase name="pause-follower (run 3)" classname="commit-before"/>
        <testcase name="pause-follower (run 4)" classname="commit-before"/>
        <testcase name="pause-follower (run 5)" classname="commit-before"/>
        <testcase name="pause-leader" classname="commit-before"/>
        <testcase name="pause-leader (run 2)" classname="commit-before"/>
        <testcase name="pause-leader (run 3)" classname="commit-before"/>
        <testcase name="pause-leader (run 4)" classname="commit-before"/>
        <testcase name="pause-leader (run 5)" classname="commit-before"/>
        <testcase name="power-loss" classname="commit-before"/>
        <testcase name="power-loss (run 2)" classname="commit-before"/>
        <testcase name="power-loss (run 3)" classname="commit-before"/>
        <testcase name="power-loss (run 4)" classname="commit-before"/>
        <testcase name="power-loss (run 5)" classname="commit-before"/>
        <testcase name="rebalance" classname="commit-before"/>
        <testcase name="rebalance (run 2)" classname="commit-before"/>
        <testcase name="rebalance (run 3)" classname="commit-before"/>
        <testcase name="rebalance (run 4)" classname="commit-before"/>
        <testcase name="rebalance (run 5)" classname="commit-before"/>
        <testcase name="restart-all" classname="commit-before"/>
        <testcase name="restart-all (run 2)" classname="commit-before"/>
        <testcase name="restart-all (run 3)" classname="commit-before"/>
        <testcase name="restart-all (run 4)" classname="commit-before"/>
        <testcase name="restart-all (run 5)" classname="commit-before"/>
        <testcase name="stall-consumer" classname="commit-before"/>
        <testcase name="stall-consumer (run 2)" classname="commit-before"/>
        <testcase name="stall-consumer (run 3)" classname="commit-before"/>
        <testcase name="stall-consumer (run 4)" classname="commit-before"/>
        <testcase name="stall-consumer (run 5)" classname="commit-before"/>
        <testcase name="chaos" classname="idempotent"/>
        <testcase name="chaos (run 2)" classname="idempotent"/>
        <testcase name="chaos (run 3)" classname="idempotent"/>
        <testcase name="chaos (run 4)" classname="idempotent"/>
        <testcase name="chaos (run 5)" classname="idempotent"/>
        <testcase name="crash-producer" classname="idempotent"/>
        <testcase name="crash-producer (run 2)" classname="idempotent"/>
        <testcase name="crash-producer (run 3)" classname="idempotent"/>
        <testcase name="crash-producer (run 4)" classname="idempotent"/>
        <testcase name="crash-producer (run 5)" classname="idempotent"/>
        <testcase name="elect-stale-replica" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 2)" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 3)" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 4)" classname="idempotent"/>
        <testcase name="elect-stale-replica (run 5)" classname="idempotent"/>
        <testcase name="fail-back" classname="idempotent"/>
        <testcase name="fail-back (run 2)" classname="idempotent"/>
        <testcase name="fail-back (run 3)" classname="idempotent"/>
        <testcase name="fail-back (run 4)" classname="idempotent"/>
        <testcase name="fail-back (run 5)" classname="idempotent"/>
        <testcase name="isolate-leader" classname="idempotent"/>
        <testcase name="isolate-leader (run 2)" classname="idempotent"/>
        <testcase name="isolate-leader (run 3)" classname="idempotent"/>
        <testcase name="isolate-leader (run 4)" classname="idempotent"/>
        <testcase name="isolate-leader (run 5)" classname="idempotent"/>
        <testcase name="kill-leader" classname="idempotent"/>
        <testcase name="kill-leader (run 2)" classname="idempotent"/>
        <testcase name="kill-leader (run 3)" classname="idempotent"/>
        <testcase name="kill-leader (run 4)" classname="idempotent"/>
        <testcase name="kill-leader (run 5)" classname="idempotent"/>
        <testcase name="lose-ack" classname="idempotent"/>
        <testcase name="lose-ack (run 2)" classname="idempotent"/>
        <testcase name="lose-ack (run 3)" classname="idempotent"/>
        <testcase name="lose-ack (run 4)" classname="idempotent"/>
        <testcase name="lose-ack (run 5)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="idempotent"/>
        <testcase name="lose-all-but-one" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 2)" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 3)" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 4)" classname="idempotent"/>
        <testcase name="lose-all-but-one (run 5)" classname="idempotent"/>
        <testcase name="lose-last-replica" classname="idempotent"/>
        <testcase name="lose-last-replica (run 2)" classname="idempotent"/>
        <testcase name="lose-last-replica (run 3)" classname="idempotent"/>
        <testcase name="lose-last-replica (run 4)" classname="idempotent"/>
        <testcase name="lose-last-replica (run 5)" classname="idempotent"/>
        <testcase name="none" classname="idempotent"/>
        <testcase name="none (run 2)" classname="idempotent"/>
        <testcase name="none (run 3)" classname="idempotent"/>
        <testcase name="none (run 4)" classname="idempotent"/>
        <testcase name="none (run 5)" classname="idempotent"/>
        <testcase name="pause-follower" classname="idempotent"/>
        <testcase name="pause-follower (run 2)" classname="idempotent"/>
        <testcase name="pause-follower (run 3)" classname="idempotent"/>
        <testcase name="pause-follower (run 4)" classname="idempotent"/>
        <testcase name="pause-follower (run 5)" classname="idempotent"/>
        <testcase name="pause-leader" classname="idempotent"/>
        <testcase name="pause-leader (run 2)" classname="idempotent"/>
        <testcase name="pause-leader (run 3)" classname="idempotent"/>
        <testcase name="pause-leader (run 4)" classname="idempotent"/>
        <testcase name="pause-leader (run 5)" classname="idempotent"/>
        <testcase name="power-loss" classname="idempotent"/>
        <testcase name="power-loss (run 2)" classname="idempotent"/>
        <testcase name="power-loss (run 3)" classname="idempotent"/>
        <testcase name="power-loss (run 4)" classname="idempotent"/>
        <testcase name="power-loss (run 5)" classname="idempotent"/>
        <testcase name="refuse-batch" classname="idempotent"/>
        <testcase name="refuse-batch (run 2)" classname="idempotent"/>
        <testcase name="refuse-batch (run 3)" classname="idempotent"/>
        <testcase name="refuse-batch (run 4)" classname="idempotent"/>
        <testcase name="refuse-batch (run 5)" classname="idempotent"/>
        <testcase name="restart-all" classname="idempotent"/>
        <testcase name="restart-all (run 2)" classname="idempotent"/>
        <testcase name="restart-all (run 3)" classname="idempotent"/>
        <testcase name="restart-all (run 4)" classname="idempotent"/>
        <testcase name="restart-all (run 5)" classname="idempotent"/>
        <testcase name="chaos" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="none" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="none (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 2)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 3)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 4)" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all (run 5)" classname="idempotent-one-in-flight"/>
        <testcase name="chaos" classname="idempotent-resend"/>
        <testcase name="chaos (run 2)" classname="idempotent-resend"/>
        <testcase name="chaos (run 3)" classname="idempotent-resend"/>
        <testcase name="chaos (run 4)" classname="idempotent-resend"/>
        <testcase name="chaos (run 5)" classname="idempotent-resend"/>
        <testcase name="crash-producer" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 2)" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 3)" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 4)" classname="idempotent-resend"/>
        <testcase name="crash-producer (run 5)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 2)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 3)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 4)" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica (run 5)" classname="idempotent-resend"/>
        <testcase name="fail-back" classname="idempotent-resend"/>
        <testcase name="fail-back (run 2)" classname="idempotent-resend"/>
        <testcase name="fail-back (run 3)" classname="idempotent-resend"/>
        <testcase name="fail-back (run 4)" classname="idempotent-resend"/>
        <testcase name="fail-back (run 5)" classname="idempotent-resend"/>
        <testcase name="isolate-leader" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 2)" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 3)" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 4)" classname="idempotent-resend"/>
        <testcase name="isolate-leader (run 5)" classname="idempotent-resend"/>
        <testcase name="kill-leader" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 2)" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 3)" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 4)" classname="idempotent-resend"/>
        <testcase name="kill-leader (run 5)" classname="idempotent-resend"/>
        <testcase name="lose-ack" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-ack (run 5)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one (run 5)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 2)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 3)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 4)" classname="idempotent-resend"/>
        <testcase name="lose-last-replica (run 5)" classname="idempotent-resend"/>
        <testcase name="none" classname="idempotent-resend"/>
        <testcase name="none (run 2)" classname="idempotent-resend"/>
        <testcase name="none (run 3)" classname="idempotent-resend"/>
        <testcase name="none (run 4)" classname="idempotent-resend"/>
        <testcase name="none (run 5)" classname="idempotent-resend"/>
        <testcase name="pause-follower" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 2)" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 3)" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 4)" classname="idempotent-resend"/>
        <testcase name="pause-follower (run 5)" classname="idempotent-resend"/>
        <testcase name="pause-leader" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 2)" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 3)" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 4)" classname="idempotent-resend"/>
        <testcase name="pause-leader (run 5)" classname="idempotent-resend"/>
        <testcase name="power-loss" classname="idempotent-resend"/>
        <testcase name="power-loss (run 2)" classname="idempotent-resend"/>
        <testcase name="power-loss (run 3)" classname="idempotent-resend"/>
        <testcase name="power-loss (run 4)" classname="idempotent-resend"/>
        <testcase name="power-loss (run 5)" classname="idempotent-resend"/>
        <testcase name="refuse-batch" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 2)" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 3)" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 4)" classname="idempotent-resend"/>
        <testcase name="refuse-batch (run 5)" classname="idempotent-resend"/>
        <testcase name="restart-all" classname="idempotent-resend"/>
        <testcase name="restart-all (run 2)" classname="idempotent-resend"/>
        <testcase name="restart-all (run 3)" classname="idempotent-resend"/>
        <testcase name="restart-all (run 4)" classname="idempotent-resend"/>
        <testcase name="restart-all (run 5)" classname="idempotent-resend"/>
        <testcase name="chaos" classname="inbox-by-id"/>
        <testcase name="chaos (run 2)" classname="inbox-by-id"/>
        <testcase name="chaos (run 3)" classname="inbox-by-id"/>
        <testcase name="chaos (run 4)" classname="inbox-by-id"/>
        <testcase name="chaos (run 5)" classname="inbox-by-id"/>
        <testcase name="crash-consumer" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 2)" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 3)" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 4)" classname="inbox-by-id"/>
        <testcase name="crash-consumer (run 5)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 2)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 3)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 4)" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica (run 5)" classname="inbox-by-id"/>
        <testcase name="isolate-leader" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 2)" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 3)" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 4)" classname="inbox-by-id"/>
        <testcase name="isolate-leader (run 5)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 2)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 3)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 4)" classname="inbox-by-id"/>
        <testcase name="kill-coordinator (run 5)" classname="inbox-by-id"/>
        <testcase name="kill-leader" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 2)" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 3)" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 4)" classname="inbox-by-id"/>
        <testcase name="kill-leader (run 5)" classname="inbox-by-id"/>
        <testcase name="lose-ack" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-ack (run 5)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one (run 5)" classname="inbox-by-id"/>
        <testcase name="lose-commit" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-commit (run 5)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 2)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 3)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 4)" classname="inbox-by-id"/>
        <testcase name="lose-last-replica (run 5)" classname="inbox-by-id"/>
        <testcase name="none" classname="inbox-by-id"/>
        <testcase name="none (run 2)" classname="inbox-by-id"/>
        <testcase name="none (run 3)" classname="inbox-by-id"/>
        <testcase name="none (run 4)" classname="inbox-by-id"/>
        <testcase name="none (run 5)" classname="inbox-by-id"/>
        <testcase name="pause-follower" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 2)" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 3)" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 4)" classname="inbox-by-id"/>
        <testcase name="pause-follower (run 5)" classname="inbox-by-id"/>
        <testcase name="pause-leader" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 2)" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 3)" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 4)" classname="inbox-by-id"/>
        <testcase name="pause-leader (run 5)" classname="inbox-by-id"/>
        <testcase name="power-loss" classname="inbox-by-id"/>
        <testcase name="power-loss (run 2)" classname="inbox-by-id"/>
        <testcase name="power-loss (run 3)" classname="inbox-by-id"/>
        <testcase name="power-loss (run 4)" classname="inbox-by-id"/>
        <testcase name="power-loss (run 5)" classname="inbox-by-id"/>
        <testcase name="rebalance" classname="inbox-by-id"/>
        <testcase name="rebalance (run 2)" classname="inbox-by-id"/>
        <testcase name="rebalance (run 3)" classname="inbox-by-id"/>
        <testcase name="rebalance (run 4)" classname="inbox-by-id"/>
        <testcase name="rebalance (run 5)" classname="inbox-by-id"/>
        <testcase name="restart-all" classname="inbox-by-id"/>
        <testcase name="restart-all (run 2)" classname="inbox-by-id"/>
        <testcase name="restart-all (run 3)" classname="inbox-by-id"/>
        <testcase name="restart-all (run 4)" classname="inbox-by-id"/>
        <testcase name="restart-all (run 5)" classname="inbox-by-id"/>
        <testcase name="stall-consumer" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 2)" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 3)" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 4)" classname="inbox-by-id"/>
        <testcase name="stall-consumer (run 5)" classname="inbox-by-id"/>
        <testcase name="chaos" classname="inbox-by-offset"/>
        <testcase name="chaos (run 2)" classname="inbox-by-offset"/>
        <testcase name="chaos (run 3)" classname="inbox-by-offset"/>
        <testcase name="chaos (run 4)" classname="inbox-by-offset"/>
        <testcase name="chaos (run 5)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 2)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 3)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 4)" classname="inbox-by-offset"/>
        <testcase name="crash-consumer (run 5)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 2)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 3)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 4)" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica (run 5)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 2)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 3)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 4)" classname="inbox-by-offset"/>
        <testcase name="isolate-leader (run 5)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 2)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 3)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 4)" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator (run 5)" classname="inbox-by-offset"/>
        <testcase name="kill-leader" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 2)" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 3)" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 4)" classname="inbox-by-offset"/>
        <testcase name="kill-leader (run 5)" classname="inbox-by-offset"/>
        <testcase name="lose-ack" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-ack (run 5)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one (run 5)" classname="inbox-by-offset"/>
        <testcase name="lose-commit" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-commit (run 5)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 2)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 3)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 4)" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica (run 5)" classname="inbox-by-offset"/>
        <testcase name="none" classname="inbox-by-offset"/>
        <testcase name="none (run 2)" classname="inbox-by-offset"/>
        <testcase name="none (run 3)" classname="inbox-by-offset"/>
        <testcase name="none (run 4)" classname="inbox-by-offset"/>
        <testcase name="none (run 5)" classname="inbox-by-offset"/>
        <testcase name="pause-follower" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 2)" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 3)" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 4)" classname="inbox-by-offset"/>
        <testcase name="pause-follower (run 5)" classname="inbox-by-offset"/>
        <testcase name="pause-leader" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 2)" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 3)" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 4)" classname="inbox-by-offset"/>
        <testcase name="pause-leader (run 5)" classname="inbox-by-offset"/>
        <testcase name="power-loss" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 2)" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 3)" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 4)" classname="inbox-by-offset"/>
        <testcase name="power-loss (run 5)" classname="inbox-by-offset"/>
        <testcase name="rebalance" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 2)" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 3)" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 4)" classname="inbox-by-offset"/>
        <testcase name="rebalance (run 5)" classname="inbox-by-offset"/>
        <testcase name="restart-all" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 2)" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 3)" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 4)" classname="inbox-by-offset"/>
        <testcase name="restart-all (run 5)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 2)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 3)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 4)" classname="inbox-by-offset"/>
        <testcase name="stall-consumer (run 5)" classname="inbox-by-offset"/>
        <testcase name="add-partitions" classname="keyed-order"/>
        <testcase name="add-partitions (run 2)" classname="keyed-order"/>
        <testcase name="add-partitions (run 3)" classname="keyed-order"/>
        <testcase name="add-partitions (run 4)" classname="keyed-order"/>
        <testcase name="add-partitions (run 5)" classname="keyed-order"/>
        <testcase name="chaos" classname="keyed-order"/>
        <testcase name="chaos (run 2)" classname="keyed-order"/>
        <testcase name="chaos (run 3)" classname="keyed-order"/>
        <testcase name="chaos (run 4)" classname="keyed-order"/>
        <testcase name="chaos (run 5)" classname="keyed-order"/>
        <testcase name="crash-producer" classname="keyed-order"/>
        <testcase name="crash-producer (run 2)" classname="keyed-order"/>
        <testcase name="crash-producer (run 3)" classname="keyed-order"/>
        <testcase name="crash-producer (run 4)" classname="keyed-order"/>
        <testcase name="crash-producer (run 5)" classname="keyed-order"/>
        <testcase name="elect-stale-replica" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 2)" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 3)" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 4)" classname="keyed-order"/>
        <testcase name="elect-stale-replica (run 5)" classname="keyed-order"/>
        <testcase name="fail-back" classname="keyed-order"/>
        <testcase name="fail-back (run 2)" classname="keyed-order"/>
        <testcase name="fail-back (run 3)" classname="keyed-order"/>
        <testcase name="fail-back (run 4)" classname="keyed-order"/>
        <testcase name="fail-back (run 5)" classname="keyed-order"/>
        <testcase name="isolate-leader" classname="keyed-order"/>
        <testcase name="isolate-leader (run 2)" classname="keyed-order"/>
        <testcase name="isolate-leader (run 3)" classname="keyed-order"/>
        <testcase name="isolate-leader (run 4)" classname="keyed-order"/>
        <testcase name="isolate-leader (run 5)" classname="keyed-order"/>
        <testcase name="kill-leader" classname="keyed-order"/>
        <testcase name="kill-leader (run 2)" classname="keyed-order"/>
        <testcase name="kill-leader (run 3)" classname="keyed-order"/>
        <testcase name="kill-leader (run 4)" classname="keyed-order"/>
        <testcase name="kill-leader (run 5)" classname="keyed-order"/>
        <testcase name="lose-ack" classname="keyed-order"/>
        <testcase name="lose-ack (run 2)" classname="keyed-order"/>
        <testcase name="lose-ack (run 3)" classname="keyed-order"/>
        <testcase name="lose-ack (run 4)" classname="keyed-order"/>
        <testcase name="lose-ack (run 5)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 2)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 3)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 4)" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse (run 5)" classname="keyed-order"/>
        <testcase name="lose-all-but-one" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 2)" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 3)" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 4)" classname="keyed-order"/>
        <testcase name="lose-all-but-one (run 5)" classname="keyed-order"/>
        <testcase name="lose-last-replica" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 2)" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 3)" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 4)" classname="keyed-order"/>
        <testcase name="lose-last-replica (run 5)" classname="keyed-order"/>
        <testcase name="none" classname="keyed-order"/>
        <testcase name="none (run 2)" classname="keyed-order"/>
        <testcase name="none (run 3)" classname="keyed-order"/>
        <testcase name="none (run 4)" classname="keyed-order"/>
        <testcase name="none (run 5)" classname="keyed-order"/>
        <testcase name="pause-follower" classname="keyed-order"/>
        <testcase name="pause-follower (run 2)" classname="keyed-order"/>
        <testcase name="pause-follower (run 3)" classname="keyed-order"/>
        <testcase name="pause-follower (run 4)" classname="keyed-order"/>
        <testcase name="pause-follower (run 5)" classname="keyed-order"/>
        <testcase name="pause-leader" classname="keyed-order"/>
        <testcase name="pause-leader (run 2)" classname="keyed-order"/>
        <testcase name="pause-leader (run 3)" classname="keyed-order"/>
        <testcase name="pause-leader (run 4)" classname="keyed-order"/>
        <testcase name="pause-leader (run 5)" classname="keyed-order"/>
        <testcase name="power-loss" classname="keyed-order"/>
        <testcase name="power-loss (run 2)" classname="keyed-order"/>
        <testcase name="power-loss (run 3)" classname="keyed-order"/>
        <testcase name="power-loss (run 4)" classname="keyed-order"/>
        <testcase name="power-loss (run 5)" classname="keyed-order"/>
        <testcase name="refuse-batch" classname="keyed-order"/>
        <testcase name="refuse-batch (run 2)" classname="keyed-order"/>
        <testcase name="refuse-batch (run 3)" classname="keyed-order"/>
        <testcase name="refuse-batch (run 4)" classname="keyed-order"/>
        <testcase name="refuse-batch (run 5)" classname="keyed-order"/>
        <testcase name="restart-all" classname="keyed-order"/>
        <testcase name="restart-all (run 2)" classname="keyed-order"/>
        <testcase name="restart-all (run 3)" classname="keyed-order"/>
        <testcase name="restart-all (run 4)" classname="keyed-order"/>
        <testcase name="restart-all (run 5)" classname="keyed-order"/>
        <testcase name="chaos" classname="orders-inventory"/>
        <testcase name="chaos (run 2)" classname="orders-inventory"/>
        <testcase name="chaos (run 3)" classname="orders-inventory"/>
        <testcase name="chaos (run 4)" classname="orders-inventory"/>
        <testcase name="chaos (run 5)" classname="orders-inventory"/>
        <testcase name="crash-producer" classname="orders-inventory"/>
        <testcase name="crash-producer (run 2)" classname="orders-inventory"/>
        <testcase name="crash-producer (run 3)" classname="orders-inventory"/>
        <testcase name="crash-producer (run 4)" classname="orders-inventory"/>
        <testcase name="crash-producer (run 5)" classname="orders-inventory"/>
        <testcase name="delay-end-txn" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 2)" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 3)" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 4)" classname="orders-inventory"/>
        <testcase name="delay-end-txn (run 5)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 2)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 3)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 4)" classname="orders-inventory"/>
        <testcase name="elect-stale-replica (run 5)" classname="orders-inventory"/>
        <testcase name="isolate-leader" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 2)" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 3)" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 4)" classname="orders-inventory"/>
        <testcase name="isolate-leader (run 5)" classname="orders-inventory"/>
        <testcase name="kill-coordinator" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 2)" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 3)" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 4)" classname="orders-inventory"/>
        <testcase name="kill-coordinator (run 5)" classname="orders-inventory"/>
        <testcase name="kill-leader" classname="orders-inventory"/>
        <testcase name="kill-leader (run 2)" classname="orders-inventory"/>
        <testcase name="kill-leader (run 3)" classname="orders-inventory"/>
        <testcase name="kill-leader (run 4)" classname="orders-inventory"/>
        <testcase name="kill-leader (run 5)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 2)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 3)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 4)" classname="orders-inventory"/>
        <testcase name="lose-abort-marker (run 5)" classname="orders-inventory"/>
        <testcase name="lose-ack" classname="orders-inventory"/>
        <testcase name="lose-ack (run 2)" classname="orders-inventory"/>
        <testcase name="lose-ack (run 3)" classname="orders-inventory"/>
        <testcase name="lose-ack (run 4)" classname="orders-inventory"/>
        <testcase name="lose-ack (run 5)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 2)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 3)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 4)" classname="orders-inventory"/>
        <testcase name="lose-all-but-one (run 5)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 2)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 3)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 4)" classname="orders-inventory"/>
        <testcase name="lose-commit-marker (run 5)" classname="orders-inventory"/>
        <testcase name="lose-last-replica" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 2)" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 3)" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 4)" classname="orders-inventory"/>
        <testcase name="lose-last-replica (run 5)" classname="orders-inventory"/>
        <testcase name="none" classname="orders-inventory"/>
        <testcase name="none (run 2)" classname="orders-inventory"/>
        <testcase name="none (run 3)" classname="orders-inventory"/>
        <testcase name="none (run 4)" classname="orders-inventory"/>
        <testcase name="none (run 5)" classname="orders-inventory"/>
        <testcase name="pause-follower" classname="orders-inventory"/>
        <testcase name="pause-follower (run 2)" classname="orders-inventory"/>
        <testcase name="pause-follower (run 3)" classname="orders-inventory"/>
        <testcase name="pause-follower (run 4)" classname="orders-inventory"/>
        <testcase name="pause-follower (run 5)" classname="orders-inventory"/>
        <testcase name="pause-leader" classname="orders-inventory"/>
        <testcase name="pause-leader (run 2)" classname="orders-inventory"/>
        <testcase name="pause-leader (run 3)" classname="orders-inventory"/>
        <testcase name="pause-leader (run 4)" classname="orders-inventory"/>
        <testcase name="pause-leader (run 5)" classname="orders-inventory"/>
        <testcase name="power-loss" classname="orders-inventory"/>
        <testcase name="power-loss (run 2)" classname="orders-inventory"/>
        <testcase name="power-loss (run 3)" classname="orders-inventory"/>
        <testcase name="power-loss (run 4)" classname="orders-inventory"/>
        <testcase name="power-loss (run 5)" classname="orders-inventory"/>
        <testcase name="restart-all" classname="orders-inventory"/>
        <testcase name="restart-all (run 2)" classname="orders-inventory"/>
        <testcase name="restart-all (run 3)" classname="orders-inventory"/>
        <testcase name="restart-all (run 4)" classname="orders-inventory"/>
        <testcase name="restart-all (run 5)" classname="orders-inventory"/>
        <testcase name="stall-producer" classname="orders-inventory"/>
        <testcase name="stall-producer (run 2)" classname="orders-inventory"/>
        <testcase name="stall-producer (run 3)" classname="orders-inventory"/>
        <testcase name="stall-producer (run 4)" classname="orders-inventory"/>
        <testcase name="stall-producer (run 5)" classname="orders-inventory"/>
        <testcase name="zombie-producer" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 2)" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 3)" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 4)" classname="orders-inventory"/>
        <testcase name="zombie-producer (run 5)" classname="orders-inventory"/>
        <testcase name="chaos" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="none" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="none (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 2)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 3)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 4)" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer (run 5)" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos" classname="store-after"/>
        <testcase name="chaos (run 2)" classname="store-after"/>
        <testcase name="chaos (run 3)" classname="store-after"/>
        <testcase name="chaos (run 4)" classname="store-after"/>
        <testcase name="chaos (run 5)" classname="store-after"/>
        <testcase name="crash-consumer" classname="store-after"/>
        <testcase name="crash-consumer (run 2)" classname="store-after"/>
        <testcase name="crash-consumer (run 3)" classname="store-after"/>
        <testcase name="crash-consumer (run 4)" classname="store-after"/>
        <testcase name="crash-consumer (run 5)" classname="store-after"/>
        <testcase name="elect-stale-replica" classname="store-after"/>
        <testcase name="elect-stale-replica (run 2)" classname="store-after"/>
        <testcase name="elect-stale-replica (run 3)" classname="store-after"/>
        <testcase name="elect-stale-replica (run 4)" classname="store-after"/>
        <testcase name="elect-stale-replica (run 5)" classname="store-after"/>
        <testcase name="isolate-leader" classname="store-after"/>
        <testcase name="isolate-leader (run 2)" classname="store-after"/>
        <testcase name="isolate-leader (run 3)" classname="store-after"/>
        <testcase name="isolate-leader (run 4)" classname="store-after"/>
        <testcase name="isolate-leader (run 5)" classname="store-after"/>
        <testcase name="kill-coordinator" classname="store-after"/>
        <testcase name="kill-coordinator (run 2)" classname="store-after"/>
        <testcase name="kill-coordinator (run 3)" classname="store-after"/>
        <testcase name="kill-coordinator (run 4)" classname="store-after"/>
        <testcase name="kill-coordinator (run 5)" classname="store-after"/>
        <testcase name="kill-leader" classname="store-after"/>
        <testcase name="kill-leader (run 2)" classname="store-after"/>
        <testcase name="kill-leader (run 3)" classname="store-after"/>
        <testcase name="kill-leader (run 4)" classname="store-after"/>
        <testcase name="kill-leader (run 5)" classname="store-after"/>
        <testcase name="lose-ack" classname="store-after"/>
        <testcase name="lose-ack (run 2)" classname="store-after"/>
        <testcase name="lose-ack (run 3)" classname="store-after"/>
        <testcase name="lose-ack (run 4)" classname="store-after"/>
        <testcase name="lose-ack (run 5)" classname="store-after"/>
        <testcase name="lose-all-but-one" classname="store-after"/>
        <testcase name="lose-all-but-one (run 2)" classname="store-after"/>
        <testcase name="lose-all-but-one (run 3)" classname="store-after"/>
        <testcase name="lose-all-but-one (run 4)" classname="store-after"/>
        <testcase name="lose-all-but-one (run 5)" classname="store-after"/>
        <testcase name="lose-commit" classname="store-after"/>
        <testcase name="lose-commit (run 2)" classname="store-after"/>
        <testcase name="lose-commit (run 3)" classname="store-after"/>
        <testcase name="lose-commit (run 4)" classname="store-after"/>
        <testcase name="lose-commit (run 5)" classname="store-after"/>
        <testcase name="lose-last-replica" classname="store-after"/>
        <testcase name="lose-last-replica (run 2)" classname="store-after"/>
        <testcase name="lose-last-replica (run 3)" classname="store-after"/>
        <testcase name="lose-last-replica (run 4)" classname="store-after"/>
        <testcase name="lose-last-replica (run 5)" classname="store-after"/>
        <testcase name="none" classname="store-after"/>
        <testcase name="none (run 2)" classname="store-after"/>
        <testcase name="none (run 3)" classname="store-after"/>
        <testcase name="none (run 4)" classname="store-after"/>
        <testcase name="none (run 5)" classname="store-after"/>
        <testcase name="pause-follower" classname="store-after"/>
        <testcase name="pause-follower (run 2)" classname="store-after"/>
        <testcase name="pause-follower (run 3)" classname="store-after"/>
        <testcase name="pause-follower (run 4)" classname="store-after"/>
        <testcase name="pause-follower (run 5)" classname="store-after"/>
        <testcase name="pause-leader" classname="store-after"/>
        <testcase name="pause-leader (run 2)" classname="store-after"/>
        <testcase name="pause-leader (run 3)" classname="store-after"/>
        <testcase name="pause-leader (run 4)" classname="store-after"/>
        <testcase name="pause-leader (run 5)" classname="store-after"/>
        <testcase name="power-loss" classname="store-after"/>
        <testcase name="power-loss (run 2)" classname="store-after"/>
        <testcase name="power-loss (run 3)" classname="store-after"/>
        <testcase name="power-loss (run 4)" classname="store-after"/>
        <testcase name="power-loss (run 5)" classname="store-after"/>
        <testcase name="rebalance" classname="store-after"/>
        <testcase name="rebalance (run 2)" classname="store-after"/>
        <testcase name="rebalance (run 3)" classname="store-after"/>
        <testcase name="rebalance (run 4)" classname="store-after"/>
        <testcase name="rebalance (run 5)" classname="store-after"/>
        <testcase name="restart-all" classname="store-after"/>
        <testcase name="restart-all (run 2)" classname="store-after"/>
        <testcase name="restart-all (run 3)" classname="store-after"/>
        <testcase name="restart-all (run 4)" classname="store-after"/>
        <testcase name="restart-all (run 5)" classname="store-after"/>
        <testcase name="stall-consumer" classname="store-after"/>
        <testcase name="stall-consumer (run 2)" classname="store-after"/>
        <testcase name="stall-consumer (run 3)" classname="store-after"/>
        <testcase name="stall-consumer (run 4)" classname="store-after"/>
        <testcase name="stall-consumer (run 5)" classname="store-after"/>
        <testcase name="chaos" classname="transaction-mix"/>
        <testcase name="chaos (run 2)" classname="transaction-mix"/>
        <testcase name="chaos (run 3)" classname="transaction-mix"/>
        <testcase name="chaos (run 4)" classname="transaction-mix"/>
        <testcase name="chaos (run 5)" classname="transaction-mix"/>
        <testcase name="crash-producer" classname="transaction-mix"/>
        <testcase name="crash-producer (run 2)" classname="transaction-mix"/>
        <testcase name="crash-producer (run 3)" classname="transaction-mix"/>
        <testcase name="crash-producer (run 4)" classname="transaction-mix"/>
        <testcase name="crash-producer (run 5)" classname="transaction-mix"/>
        <testcase name="delay-end-txn" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 2)" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 3)" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 4)" classname="transaction-mix"/>
        <testcase name="delay-end-txn (run 5)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 2)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 3)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 4)" classname="transaction-mix"/>
        <testcase name="elect-stale-replica (run 5)" classname="transaction-mix"/>
        <testcase name="isolate-leader" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 2)" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 3)" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 4)" classname="transaction-mix"/>
        <testcase name="isolate-leader (run 5)" classname="transaction-mix"/>
        <testcase name="kill-coordinator" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 2)" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 3)" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 4)" classname="transaction-mix"/>
        <testcase name="kill-coordinator (run 5)" classname="transaction-mix"/>
        <testcase name="kill-leader" classname="transaction-mix"/>
        <testcase name="kill-leader (run 2)" classname="transaction-mix"/>
        <testcase name="kill-leader (run 3)" classname="transaction-mix"/>
        <testcase name="kill-leader (run 4)" classname="transaction-mix"/>
        <testcase name="kill-leader (run 5)" classname="transaction-mix"/>
        <testcase name="lose-ack" classname="transaction-mix"/>
        <testcase name="lose-ack (run 2)" classname="transaction-mix"/>
        <testcase name="lose-ack (run 3)" classname="transaction-mix"/>
        <testcase name="lose-ack (run 4)" classname="transaction-mix"/>
        <testcase name="lose-ack (run 5)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 2)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 3)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 4)" classname="transaction-mix"/>
        <testcase name="lose-all-but-one (run 5)" classname="transaction-mix"/>
        <testcase name="lose-last-replica" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 2)" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 3)" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 4)" classname="transaction-mix"/>
        <testcase name="lose-last-replica (run 5)" classname="transaction-mix"/>
        <testcase name="none" classname="transaction-mix"/>
        <testcase name="none (run 2)" classname="transaction-mix"/>
        <testcase name="none (run 3)" classname="transaction-mix"/>
        <testcase name="none (run 4)" classname="transaction-mix"/>
        <testcase name="none (run 5)" classname="transaction-mix"/>
        <testcase name="pause-follower" classname="transaction-mix"/>
        <testcase name="pause-follower (run 2)" classname="transaction-mix"/>
        <testcase name="pause-follower (run 3)" classname="transaction-mix"/>
        <testcase name="pause-follower (run 4)" classname="transaction-mix"/>
        <testcase name="pause-follower (run 5)" classname="transaction-mix"/>
        <testcase name="pause-leader" classname="transaction-mix"/>
        <testcase name="pause-leader (run 2)" classname="transaction-mix"/>
        <testcase name="pause-leader (run 3)" classname="transaction-mix"/>
        <testcase name="pause-leader (run 4)" classname="transaction-mix"/>
        <testcase name="pause-leader (run 5)" classname="transaction-mix"/>
        <testcase name="power-loss" classname="transaction-mix"/>
        <testcase name="power-loss (run 2)" classname="transaction-mix"/>
        <testcase name="power-loss (run 3)" classname="transaction-mix"/>
        <testcase name="power-loss (run 4)" classname="transaction-mix"/>
        <testcase name="power-loss (run 5)" classname="transaction-mix"/>
        <testcase name="restart-all" classname="transaction-mix"/>
        <testcase name="restart-all (run 2)" classname="transaction-mix"/>
        <testcase name="restart-all (run 3)" classname="transaction-mix"/>
        <testcase name="restart-all (run 4)" classname="transaction-mix"/>
        <testcase name="restart-all (run 5)" classname="transaction-mix"/>
        <testcase name="stall-producer" classname="transaction-mix"/>
        <testcase name="stall-producer (run 2)" classname="transaction-mix"/>
        <testcase name="stall-producer (run 3)" classname="transaction-mix"/>
        <testcase name="stall-producer (run 4)" classname="transaction-mix"/>
        <testcase name="stall-producer (run 5)" classname="transaction-mix"/>
        <testcase name="zombie-producer" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 2)" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 3)" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 4)" classname="transaction-mix"/>
        <testcase name="zombie-producer (run 5)" classname="transaction-mix"/>
        <testcase name="chaos" classname="transform"/>
        <testcase name="chaos (run 2)" classname="transform"/>
        <testcase name="chaos (run 3)" classname="transform"/>
        <testcase name="chaos (run 4)" classname="transform"/>
        <testcase name="chaos (run 5)" classname="transform"/>
        <testcase name="crash-consumer" classname="transform"/>
        <testcase name="crash-consumer (run 2)" classname="transform"/>
        <testcase name="crash-consumer (run 3)" classname="transform"/>
        <testcase name="crash-consumer (run 4)" classname="transform"/>
        <testcase name="crash-consumer (run 5)" classname="transform"/>
        <testcase name="crash-producer" classname="transform"/>
        <testcase name="crash-producer (run 2)" classname="transform"/>
        <testcase name="crash-producer (run 3)" classname="transform"/>
        <testcase name="crash-producer (run 4)" classname="transform"/>
        <testcase name="crash-producer (run 5)" classname="transform"/>
        <testcase name="delay-end-txn" classname="transform"/>
        <testcase name="delay-end-txn (run 2)" classname="transform"/>
        <testcase name="delay-end-txn (run 3)" classname="transform"/>
        <testcase name="delay-end-txn (run 4)" classname="transform"/>
        <testcase name="delay-end-txn (run 5)" classname="transform"/>
        <testcase name="elect-stale-replica" classname="transform"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform"/>
        <testcase name="elect-stale-replica (run 5)" classname="transform"/>
        <testcase name="isolate-leader" classname="transform"/>
        <testcase name="isolate-leader (run 2)" classname="transform"/>
        <testcase name="isolate-leader (run 3)" classname="transform"/>
        <testcase name="isolate-leader (run 4)" classname="transform"/>
        <testcase name="isolate-leader (run 5)" classname="transform"/>
        <testcase name="kill-coordinator" classname="transform"/>
        <testcase name="kill-coordinator (run 2)" classname="transform"/>
        <testcase name="kill-coordinator (run 3)" classname="transform"/>
        <testcase name="kill-coordinator (run 4)" classname="transform"/>
        <testcase name="kill-coordinator (run 5)" classname="transform"/>
        <testcase name="kill-leader" classname="transform"/>
        <testcase name="kill-leader (run 2)" classname="transform"/>
        <testcase name="kill-leader (run 3)" classname="transform"/>
        <testcase name="kill-leader (run 4)" classname="transform"/>
        <testcase name="kill-leader (run 5)" classname="transform"/>
        <testcase name="lose-ack" classname="transform"/>
        <testcase name="lose-ack (run 2)" classname="transform"/>
        <testcase name="lose-ack (run 3)" classname="transform"/>
        <testcase name="lose-ack (run 4)" classname="transform"/>
        <testcase name="lose-ack (run 5)" classname="transform"/>
        <testcase name="lose-all-but-one" classname="transform"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform"/>
        <testcase name="lose-all-but-one (run 5)" classname="transform"/>
        <testcase name="lose-commit" classname="transform"/>
        <testcase name="lose-commit (run 2)" classname="transform"/>
        <testcase name="lose-commit (run 3)" classname="transform"/>
        <testcase name="lose-commit (run 4)" classname="transform"/>
        <testcase name="lose-commit (run 5)" classname="transform"/>
        <testcase name="lose-last-replica" classname="transform"/>
        <testcase name="lose-last-replica (run 2)" classname="transform"/>
        <testcase name="lose-last-replica (run 3)" classname="transform"/>
        <testcase name="lose-last-replica (run 4)" classname="transform"/>
        <testcase name="lose-last-replica (run 5)" classname="transform"/>
        <testcase name="none" classname="transform"/>
        <testcase name="none (run 2)" classname="transform"/>
        <testcase name="none (run 3)" classname="transform"/>
        <testcase name="none (run 4)" classname="transform"/>
        <testcase name="none (run 5)" classname="transform"/>
        <testcase name="pause-follower" classname="transform"/>
        <testcase name="pause-follower (run 2)" classname="transform"/>
        <testcase name="pause-follower (run 3)" classname="transform"/>
        <testcase name="pause-follower (run 4)" classname="transform"/>
        <testcase name="pause-follower (run 5)" classname="transform"/>
        <testcase name="pause-leader" classname="transform"/>
        <testcase name="pause-leader (run 2)" classname="transform"/>
        <testcase name="pause-leader (run 3)" classname="transform"/>
        <testcase name="pause-leader (run 4)" classname="transform"/>
        <testcase name="pause-leader (run 5)" classname="transform"/>
        <testcase name="power-loss" classname="transform"/>
        <testcase name="power-loss (run 2)" classname="transform"/>
        <testcase name="power-loss (run 3)" classname="transform"/>
        <testcase name="power-loss (run 4)" classname="transform"/>
        <testcase name="power-loss (run 5)" classname="transform"/>
        <testcase name="rebalance" classname="transform"/>
        <testcase name="rebalance (run 2)" classname="transform"/>
        <testcase name="rebalance (run 3)" classname="transform"/>
        <testcase name="rebalance (run 4)" classname="transform"/>
        <testcase name="rebalance (run 5)" classname="transform"/>
        <testcase name="restart-all" classname="transform"/>
        <testcase name="restart-all (run 2)" classname="transform"/>
        <testcase name="restart-all (run 3)" classname="transform"/>
        <testcase name="restart-all (run 4)" classname="transform"/>
        <testcase name="restart-all (run 5)" classname="transform"/>
        <testcase name="stall-consumer" classname="transform"/>
        <testcase name="stall-consumer (run 2)" classname="transform"/>
        <testcase name="stall-consumer (run 3)" classname="transform"/>
        <testcase name="stall-consumer (run 4)" classname="transform"/>
        <testcase name="stall-consumer (run 5)" classname="transform"/>
        <testcase name="stall-producer" classname="transform"/>
        <testcase name="stall-producer (run 2)" classname="transform"/>
        <testcase name="stall-producer (run 3)" classname="transform"/>
        <testcase name="stall-producer (run 4)" classname="transform"/>
        <testcase name="stall-producer (run 5)" classname="transform"/>
        <testcase name="zombie-producer" classname="transform"/>
        <testcase name="zombie-producer (run 2)" classname="transform"/>
        <testcase name="zombie-producer (run 3)" classname="transform"/>
        <testcase name="zombie-producer (run 4)" classname="transform"/>
        <testcase name="zombie-producer (run 5)" classname="transform"/>
        <testcase name="chaos" classname="transform-no-rewind"/>
        <testcase name="chaos (run 2)" classname="transform-no-rewind"/>
        <testcase name="chaos (run 3)" classname="transform-no-rewind"/>
        <testcase name="chaos (run 4)" classname="transform-no-rewind"/>
        <testcase name="chaos (run 5)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 2)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 3)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 4)" classname="transform-no-rewind"/>
        <testcase name="crash-consumer (run 5)" classname="transform-no-rewind"/>
        <testcase name="crash-producer" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 2)" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 3)" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 4)" classname="transform-no-rewind"/>
        <testcase name="crash-producer (run 5)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 2)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 3)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 4)" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn (run 5)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica (run 5)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 2)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 3)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 4)" classname="transform-no-rewind"/>
        <testcase name="isolate-leader (run 5)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 2)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 3)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 4)" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator (run 5)" classname="transform-no-rewind"/>
        <testcase name="kill-leader" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 2)" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 3)" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 4)" classname="transform-no-rewind"/>
        <testcase name="kill-leader (run 5)" classname="transform-no-rewind"/>
        <testcase name="lose-ack" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-ack (run 5)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one (run 5)" classname="transform-no-rewind"/>
        <testcase name="lose-commit" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-commit (run 5)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 2)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 3)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 4)" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica (run 5)" classname="transform-no-rewind"/>
        <testcase name="none" classname="transform-no-rewind"/>
        <testcase name="none (run 2)" classname="transform-no-rewind"/>
        <testcase name="none (run 3)" classname="transform-no-rewind"/>
        <testcase name="none (run 4)" classname="transform-no-rewind"/>
        <testcase name="none (run 5)" classname="transform-no-rewind"/>
        <testcase name="pause-follower" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 2)" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 3)" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 4)" classname="transform-no-rewind"/>
        <testcase name="pause-follower (run 5)" classname="transform-no-rewind"/>
        <testcase name="pause-leader" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 2)" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 3)" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 4)" classname="transform-no-rewind"/>
        <testcase name="pause-leader (run 5)" classname="transform-no-rewind"/>
        <testcase name="power-loss" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 2)" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 3)" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 4)" classname="transform-no-rewind"/>
        <testcase name="power-loss (run 5)" classname="transform-no-rewind"/>
        <testcase name="rebalance" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 2)" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 3)" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 4)" classname="transform-no-rewind"/>
        <testcase name="rebalance (run 5)" classname="transform-no-rewind"/>
        <testcase name="restart-all" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 2)" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 3)" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 4)" classname="transform-no-rewind"/>
        <testcase name="restart-all (run 5)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 2)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 3)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 4)" classname="transform-no-rewind"/>
        <testcase name="stall-consumer (run 5)" classname="transform-no-rewind"/>
        <testcase name="stall-producer" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 2)" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 3)" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 4)" classname="transform-no-rewind"/>
        <testcase name="stall-producer (run 5)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 2)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 3)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 4)" classname="transform-no-rewind"/>
        <testcase name="zombie-producer (run 5)" classname="transform-no-rewind"/>
        <testcase name="chaos" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 2)" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 3)" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 4)" classname="transform-offsets-outside"/>
        <testcase name="chaos (run 5)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer (run 5)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="crash-producer (run 5)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 2)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 3)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 4)" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn (run 5)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica (run 5)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 2)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 3)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 4)" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader (run 5)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 2)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 3)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 4)" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator (run 5)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 2)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 3)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 4)" classname="transform-offsets-outside"/>
        <testcase name="kill-leader (run 5)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-ack (run 5)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one (run 5)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-commit (run 5)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 2)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 3)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 4)" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica (run 5)" classname="transform-offsets-outside"/>
        <testcase name="none" classname="transform-offsets-outside"/>
        <testcase name="none (run 2)" classname="transform-offsets-outside"/>
        <testcase name="none (run 3)" classname="transform-offsets-outside"/>
        <testcase name="none (run 4)" classname="transform-offsets-outside"/>
        <testcase name="none (run 5)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 2)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 3)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 4)" classname="transform-offsets-outside"/>
        <testcase name="pause-follower (run 5)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 2)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 3)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 4)" classname="transform-offsets-outside"/>
        <testcase name="pause-leader (run 5)" classname="transform-offsets-outside"/>
        <testcase name="power-loss" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 2)" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 3)" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 4)" classname="transform-offsets-outside"/>
        <testcase name="power-loss (run 5)" classname="transform-offsets-outside"/>
        <testcase name="rebalance" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 2)" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 3)" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 4)" classname="transform-offsets-outside"/>
        <testcase name="rebalance (run 5)" classname="transform-offsets-outside"/>
        <testcase name="restart-all" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 2)" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 3)" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 4)" classname="transform-offsets-outside"/>
        <testcase name="restart-all (run 5)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer (run 5)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="stall-producer (run 5)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 2)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 3)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 4)" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer (run 5)" classname="transform-offsets-outside"/>
        <testcase name="chaos" classname="transform-tutorial"/>
        <testcase name="chaos (run 2)" classname="transform-tutorial"/>
        <testcase name="chaos (run 3)" classname="transform-tutorial"/>
        <testcase name="chaos (run 4)" classname="transform-tutorial"/>
        <testcase name="chaos (run 5)" classname="transform-tutorial"/>
        <testcase name="crash-consumer" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 2)" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 3)" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 4)" classname="transform-tutorial"/>
        <testcase name="crash-consumer (run 5)" classname="transform-tutorial"/>
        <testcase name="crash-producer" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 2)" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 3)" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 4)" classname="transform-tutorial"/>
        <testcase name="crash-producer (run 5)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 2)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 3)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 4)" classname="transform-tutorial"/>
        <testcase name="delay-end-txn (run 5)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 2)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 3)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 4)" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica (run 5)" classname="transform-tutorial"/>
        <testcase name="isolate-leader" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 2)" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 3)" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 4)" classname="transform-tutorial"/>
        <testcase name="isolate-leader (run 5)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 2)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 3)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 4)" classname="transform-tutorial"/>
        <testcase name="kill-coordinator (run 5)" classname="transform-tutorial"/>
        <testcase name="kill-leader" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 2)" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 3)" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 4)" classname="transform-tutorial"/>
        <testcase name="kill-leader (run 5)" classname="transform-tutorial"/>
        <testcase name="lose-ack" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-ack (run 5)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one (run 5)" classname="transform-tutorial"/>
        <testcase name="lose-commit" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-commit (run 5)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 2)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 3)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 4)" classname="transform-tutorial"/>
        <testcase name="lose-last-replica (run 5)" classname="transform-tutorial"/>
        <testcase name="none" classname="transform-tutorial"/>
        <testcase name="none (run 2)" classname="transform-tutorial"/>
        <testcase name="none (run 3)" classname="transform-tutorial"/>
        <testcase name="none (run 4)" classname="transform-tutorial"/>
        <testcase name="none (run 5)" classname="transform-tutorial"/>
        <testcase name="pause-follower" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 2)" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 3)" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 4)" classname="transform-tutorial"/>
        <testcase name="pause-follower (run 5)" classname="transform-tutorial"/>
        <testcase name="pause-leader" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 2)" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 3)" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 4)" classname="transform-tutorial"/>
        <testcase name="pause-leader (run 5)" classname="transform-tutorial"/>
        <testcase name="power-loss" classname="transform-tutorial"/>
        <testcase name="power-loss (run 2)" classname="transform-tutorial"/>
        <testcase name="power-loss (run 3)" classname="transform-tutorial"/>
        <testcase name="power-loss (run 4)" classname="transform-tutorial"/>
        <testcase name="power-loss (run 5)" classname="transform-tutorial"/>
        <testcase name="rebalance" classname="transform-tutorial"/>
        <testcase name="rebalance (run 2)" classname="transform-tutorial"/>
        <testcase name="rebalance (run 3)" classname="transform-tutorial"/>
        <testcase name="rebalance (run 4)" classname="transform-tutorial"/>
        <testcase name="rebalance (run 5)" classname="transform-tutorial"/>
        <testcase name="restart-all" classname="transform-tutorial"/>
        <testcase name="restart-all (run 2)" classname="transform-tutorial"/>
        <testcase name="restart-all (run 3)" classname="transform-tutorial"/>
        <testcase name="restart-all (run 4)" classname="transform-tutorial"/>
        <testcase name="restart-all (run 5)" classname="transform-tutorial"/>
        <testcase name="stall-consumer" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 2)" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 3)" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 4)" classname="transform-tutorial"/>
        <testcase name="stall-consumer (run 5)" classname="transform-tutorial"/>
        <testcase name="stall-producer" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 2)" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 3)" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 4)" classname="transform-tutorial"/>
        <testcase name="stall-producer (run 5)" classname="transform-tutorial"/>
        <testcase name="zombie-producer" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 2)" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 3)" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 4)" classname="transform-tutorial"/>
        <testcase name="zombie-producer (run 5)" classname="transform-tutorial"/>
    </testsuite>
    <testsuite name="Embedded broker, java client" tests="407" skipped="0" errors="0" failures="0">
        <testcase name="chaos" classname="acks-0"/>
        <testcase name="elect-stale-replica" classname="acks-0"/>
        <testcase name="fail-back" classname="acks-0"/>
        <testcase name="isolate-leader" classname="acks-0"/>
        <testcase name="kill-leader" classname="acks-0"/>
        <testcase name="lose-all-but-one" classname="acks-0"/>
        <testcase name="lose-last-replica" classname="acks-0"/>
        <testcase name="none" classname="acks-0"/>
        <testcase name="pause-follower" classname="acks-0"/>
        <testcase name="pause-leader" classname="acks-0"/>
        <testcase name="power-loss" classname="acks-0"/>
        <testcase name="restart-all" classname="acks-0"/>
        <testcase name="chaos" classname="acks-1"/>
        <testcase name="crash-producer" classname="acks-1"/>
        <testcase name="elect-stale-replica" classname="acks-1"/>
        <testcase name="fail-back" classname="acks-1"/>
        <testcase name="isolate-leader" classname="acks-1"/>
        <testcase name="kill-leader" classname="acks-1"/>
        <testcase name="lose-ack" classname="acks-1"/>
        <testcase name="lose-all-but-one" classname="acks-1"/>
        <testcase name="lose-last-replica" classname="acks-1"/>
        <testcase name="none" classname="acks-1"/>
        <testcase name="pause-follower" classname="acks-1"/>
        <testcase name="pause-leader" classname="acks-1"/>
        <testcase name="power-loss" classname="acks-1"/>
        <testcase name="restart-all" classname="acks-1"/>
        <testcase name="chaos" classname="acks-1-no-retries"/>
        <testcase name="crash-producer" classname="acks-1-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-1-no-retries"/>
        <testcase name="fail-back" classname="acks-1-no-retries"/>
        <testcase name="isolate-leader" classname="acks-1-no-retries"/>
        <testcase name="kill-leader" classname="acks-1-no-retries"/>
        <testcase name="lose-ack" classname="acks-1-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-1-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-1-no-retries"/>
        <testcase name="none" classname="acks-1-no-retries"/>
        <testcase name="pause-follower" classname="acks-1-no-retries"/>
        <testcase name="pause-leader" classname="acks-1-no-retries"/>
        <testcase name="power-loss" classname="acks-1-no-retries"/>
        <testcase name="restart-all" classname="acks-1-no-retries"/>
        <testcase name="chaos" classname="acks-all"/>
        <testcase name="crash-producer" classname="acks-all"/>
        <testcase name="elect-stale-replica" classname="acks-all"/>
        <testcase name="fail-back" classname="acks-all"/>
        <testcase name="isolate-leader" classname="acks-all"/>
        <testcase name="kill-leader" classname="acks-all"/>
        <testcase name="lose-ack" classname="acks-all"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all"/>
        <testcase name="lose-all-but-one" classname="acks-all"/>
        <testcase name="lose-last-replica" classname="acks-all"/>
        <testcase name="none" classname="acks-all"/>
        <testcase name="pause-follower" classname="acks-all"/>
        <testcase name="pause-leader" classname="acks-all"/>
        <testcase name="power-loss" classname="acks-all"/>
        <testcase name="refuse-batch" classname="acks-all"/>
        <testcase name="restart-all" classname="acks-all"/>
        <testcase name="chaos" classname="acks-all-fsync"/>
        <testcase name="crash-producer" classname="acks-all-fsync"/>
        <testcase name="elect-stale-replica" classname="acks-all-fsync"/>
        <testcase name="fail-back" classname="acks-all-fsync"/>
        <testcase name="isolate-leader" classname="acks-all-fsync"/>
        <testcase name="kill-leader" classname="acks-all-fsync"/>
        <testcase name="lose-ack" classname="acks-all-fsync"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-fsync"/>
        <testcase name="lose-all-but-one" classname="acks-all-fsync"/>
        <testcase name="lose-last-replica" classname="acks-all-fsync"/>
        <testcase name="none" classname="acks-all-fsync"/>
        <testcase name="pause-follower" classname="acks-all-fsync"/>
        <testcase name="pause-leader" classname="acks-all-fsync"/>
        <testcase name="power-loss" classname="acks-all-fsync"/>
        <testcase name="refuse-batch" classname="acks-all-fsync"/>
        <testcase name="restart-all" classname="acks-all-fsync"/>
        <testcase name="chaos" classname="acks-all-min-isr-1"/>
        <testcase name="crash-producer" classname="acks-all-min-isr-1"/>
        <testcase name="elect-stale-replica" classname="acks-all-min-isr-1"/>
        <testcase name="fail-back" classname="acks-all-min-isr-1"/>
        <testcase name="isolate-leader" classname="acks-all-min-isr-1"/>
        <testcase name="kill-leader" classname="acks-all-min-isr-1"/>
        <testcase name="lose-ack" classname="acks-all-min-isr-1"/>
        <testcase name="lose-all-but-one" classname="acks-all-min-isr-1"/>
        <testcase name="lose-last-replica" classname="acks-all-min-isr-1"/>
        <testcase name="none" classname="acks-all-min-isr-1"/>
        <testcase name="pause-follower" classname="acks-all-min-isr-1"/>
        <testcase name="pause-leader" classname="acks-all-min-isr-1"/>
        <testcase name="power-loss" classname="acks-all-min-isr-1"/>
        <testcase name="restart-all" classname="acks-all-min-isr-1"/>
        <testcase name="chaos" classname="acks-all-no-retries"/>
        <testcase name="crash-producer" classname="acks-all-no-retries"/>
        <testcase name="elect-stale-replica" classname="acks-all-no-retries"/>
        <testcase name="fail-back" classname="acks-all-no-retries"/>
        <testcase name="isolate-leader" classname="acks-all-no-retries"/>
        <testcase name="kill-leader" classname="acks-all-no-retries"/>
        <testcase name="lose-ack" classname="acks-all-no-retries"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-no-retries"/>
        <testcase name="lose-all-but-one" classname="acks-all-no-retries"/>
        <testcase name="lose-last-replica" classname="acks-all-no-retries"/>
        <testcase name="none" classname="acks-all-no-retries"/>
        <testcase name="pause-follower" classname="acks-all-no-retries"/>
        <testcase name="pause-leader" classname="acks-all-no-retries"/>
        <testcase name="power-loss" classname="acks-all-no-retries"/>
        <testcase name="refuse-batch" classname="acks-all-no-retries"/>
        <testcase name="restart-all" classname="acks-all-no-retries"/>
        <testcase name="chaos" classname="acks-all-unclean"/>
        <testcase name="crash-producer" classname="acks-all-unclean"/>
        <testcase name="elect-stale-replica" classname="acks-all-unclean"/>
        <testcase name="fail-back" classname="acks-all-unclean"/>
        <testcase name="isolate-leader" classname="acks-all-unclean"/>
        <testcase name="kill-leader" classname="acks-all-unclean"/>
        <testcase name="lose-ack" classname="acks-all-unclean"/>
        <testcase name="lose-ack-then-refuse" classname="acks-all-unclean"/>
        <testcase name="lose-all-but-one" classname="acks-all-unclean"/>
        <testcase name="lose-last-replica" classname="acks-all-unclean"/>
        <testcase name="none" classname="acks-all-unclean"/>
        <testcase name="pause-follower" classname="acks-all-unclean"/>
        <testcase name="pause-leader" classname="acks-all-unclean"/>
        <testcase name="power-loss" classname="acks-all-unclean"/>
        <testcase name="refuse-batch" classname="acks-all-unclean"/>
        <testcase name="restart-all" classname="acks-all-unclean"/>
        <testcase name="chaos" classname="auto-commit"/>
        <testcase name="crash-consumer" classname="auto-commit"/>
        <testcase name="elect-stale-replica" classname="auto-commit"/>
        <testcase name="isolate-leader" classname="auto-commit"/>
        <testcase name="kill-coordinator" classname="auto-commit"/>
        <testcase name="kill-leader" classname="auto-commit"/>
        <testcase name="lose-ack" classname="auto-commit"/>
        <testcase name="lose-all-but-one" classname="auto-commit"/>
        <testcase name="lose-commit" classname="auto-commit"/>
        <testcase name="lose-last-replica" classname="auto-commit"/>
        <testcase name="none" classname="auto-commit"/>
        <testcase name="pause-follower" classname="auto-commit"/>
        <testcase name="pause-leader" classname="auto-commit"/>
        <testcase name="power-loss" classname="auto-commit"/>
        <testcase name="rebalance" classname="auto-commit"/>
        <testcase name="restart-all" classname="auto-commit"/>
        <testcase name="stall-consumer" classname="auto-commit"/>
        <testcase name="chaos" classname="commit-after"/>
        <testcase name="crash-consumer" classname="commit-after"/>
        <testcase name="elect-stale-replica" classname="commit-after"/>
        <testcase name="isolate-leader" classname="commit-after"/>
        <testcase name="kill-coordinator" classname="commit-after"/>
        <testcase name="kill-leader" classname="commit-after"/>
        <testcase name="lose-ack" classname="commit-after"/>
        <testcase name="lose-all-but-one" classname="commit-after"/>
        <testcase name="lose-commit" classname="commit-after"/>
        <testcase name="lose-last-replica" classname="commit-after"/>
        <testcase name="none" classname="commit-after"/>
        <testcase name="pause-follower" classname="commit-after"/>
        <testcase name="pause-leader" classname="commit-after"/>
        <testcase name="power-loss" classname="commit-after"/>
        <testcase name="rebalance" classname="commit-after"/>
        <testcase name="restart-all" classname="commit-after"/>
        <testcase name="stall-consumer" classname="commit-after"/>
        <testcase name="chaos" classname="commit-before"/>
        <testcase name="crash-consumer" classname="commit-before"/>
        <testcase name="elect-stale-replica" classname="commit-before"/>
        <testcase name="isolate-leader" classname="commit-before"/>
        <testcase name="kill-coordinator" classname="commit-before"/>
        <testcase name="kill-leader" classname="commit-before"/>
        <testcase name="lose-ack" classname="commit-before"/>
        <testcase name="lose-all-but-one" classname="commit-before"/>
        <testcase name="lose-commit" classname="commit-before"/>
        <testcase name="lose-last-replica" classname="commit-before"/>
        <testcase name="none" classname="commit-before"/>
        <testcase name="pause-follower" classname="commit-before"/>
        <testcase name="pause-leader" classname="commit-before"/>
        <testcase name="power-loss" classname="commit-before"/>
        <testcase name="rebalance" classname="commit-before"/>
        <testcase name="restart-all" classname="commit-before"/>
        <testcase name="stall-consumer" classname="commit-before"/>
        <testcase name="chaos" classname="idempotent"/>
        <testcase name="crash-producer" classname="idempotent"/>
        <testcase name="elect-stale-replica" classname="idempotent"/>
        <testcase name="fail-back" classname="idempotent"/>
        <testcase name="isolate-leader" classname="idempotent"/>
        <testcase name="kill-leader" classname="idempotent"/>
        <testcase name="lose-ack" classname="idempotent"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent"/>
        <testcase name="lose-all-but-one" classname="idempotent"/>
        <testcase name="lose-last-replica" classname="idempotent"/>
        <testcase name="none" classname="idempotent"/>
        <testcase name="pause-follower" classname="idempotent"/>
        <testcase name="pause-leader" classname="idempotent"/>
        <testcase name="power-loss" classname="idempotent"/>
        <testcase name="refuse-batch" classname="idempotent"/>
        <testcase name="restart-all" classname="idempotent"/>
        <testcase name="chaos" classname="idempotent-one-in-flight"/>
        <testcase name="crash-producer" classname="idempotent-one-in-flight"/>
        <testcase name="elect-stale-replica" classname="idempotent-one-in-flight"/>
        <testcase name="fail-back" classname="idempotent-one-in-flight"/>
        <testcase name="isolate-leader" classname="idempotent-one-in-flight"/>
        <testcase name="kill-leader" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack" classname="idempotent-one-in-flight"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-one-in-flight"/>
        <testcase name="lose-all-but-one" classname="idempotent-one-in-flight"/>
        <testcase name="lose-last-replica" classname="idempotent-one-in-flight"/>
        <testcase name="none" classname="idempotent-one-in-flight"/>
        <testcase name="pause-follower" classname="idempotent-one-in-flight"/>
        <testcase name="pause-leader" classname="idempotent-one-in-flight"/>
        <testcase name="power-loss" classname="idempotent-one-in-flight"/>
        <testcase name="refuse-batch" classname="idempotent-one-in-flight"/>
        <testcase name="restart-all" classname="idempotent-one-in-flight"/>
        <testcase name="chaos" classname="idempotent-resend"/>
        <testcase name="crash-producer" classname="idempotent-resend"/>
        <testcase name="elect-stale-replica" classname="idempotent-resend"/>
        <testcase name="fail-back" classname="idempotent-resend"/>
        <testcase name="isolate-leader" classname="idempotent-resend"/>
        <testcase name="kill-leader" classname="idempotent-resend"/>
        <testcase name="lose-ack" classname="idempotent-resend"/>
        <testcase name="lose-ack-then-refuse" classname="idempotent-resend"/>
        <testcase name="lose-all-but-one" classname="idempotent-resend"/>
        <testcase name="lose-last-replica" classname="idempotent-resend"/>
        <testcase name="none" classname="idempotent-resend"/>
        <testcase name="pause-follower" classname="idempotent-resend"/>
        <testcase name="pause-leader" classname="idempotent-resend"/>
        <testcase name="power-loss" classname="idempotent-resend"/>
        <testcase name="refuse-batch" classname="idempotent-resend"/>
        <testcase name="restart-all" classname="idempotent-resend"/>
        <testcase name="chaos" classname="inbox-by-id"/>
        <testcase name="crash-consumer" classname="inbox-by-id"/>
        <testcase name="elect-stale-replica" classname="inbox-by-id"/>
        <testcase name="isolate-leader" classname="inbox-by-id"/>
        <testcase name="kill-coordinator" classname="inbox-by-id"/>
        <testcase name="kill-leader" classname="inbox-by-id"/>
        <testcase name="lose-ack" classname="inbox-by-id"/>
        <testcase name="lose-all-but-one" classname="inbox-by-id"/>
        <testcase name="lose-commit" classname="inbox-by-id"/>
        <testcase name="lose-last-replica" classname="inbox-by-id"/>
        <testcase name="none" classname="inbox-by-id"/>
        <testcase name="pause-follower" classname="inbox-by-id"/>
        <testcase name="pause-leader" classname="inbox-by-id"/>
        <testcase name="power-loss" classname="inbox-by-id"/>
        <testcase name="rebalance" classname="inbox-by-id"/>
        <testcase name="restart-all" classname="inbox-by-id"/>
        <testcase name="stall-consumer" classname="inbox-by-id"/>
        <testcase name="chaos" classname="inbox-by-offset"/>
        <testcase name="crash-consumer" classname="inbox-by-offset"/>
        <testcase name="elect-stale-replica" classname="inbox-by-offset"/>
        <testcase name="isolate-leader" classname="inbox-by-offset"/>
        <testcase name="kill-coordinator" classname="inbox-by-offset"/>
        <testcase name="kill-leader" classname="inbox-by-offset"/>
        <testcase name="lose-ack" classname="inbox-by-offset"/>
        <testcase name="lose-all-but-one" classname="inbox-by-offset"/>
        <testcase name="lose-commit" classname="inbox-by-offset"/>
        <testcase name="lose-last-replica" classname="inbox-by-offset"/>
        <testcase name="none" classname="inbox-by-offset"/>
        <testcase name="pause-follower" classname="inbox-by-offset"/>
        <testcase name="pause-leader" classname="inbox-by-offset"/>
        <testcase name="power-loss" classname="inbox-by-offset"/>
        <testcase name="rebalance" classname="inbox-by-offset"/>
        <testcase name="restart-all" classname="inbox-by-offset"/>
        <testcase name="stall-consumer" classname="inbox-by-offset"/>
        <testcase name="add-partitions" classname="keyed-order"/>
        <testcase name="chaos" classname="keyed-order"/>
        <testcase name="crash-producer" classname="keyed-order"/>
        <testcase name="elect-stale-replica" classname="keyed-order"/>
        <testcase name="fail-back" classname="keyed-order"/>
        <testcase name="isolate-leader" classname="keyed-order"/>
        <testcase name="kill-leader" classname="keyed-order"/>
        <testcase name="lose-ack" classname="keyed-order"/>
        <testcase name="lose-ack-then-refuse" classname="keyed-order"/>
        <testcase name="lose-all-but-one" classname="keyed-order"/>
        <testcase name="lose-last-replica" classname="keyed-order"/>
        <testcase name="none" classname="keyed-order"/>
        <testcase name="pause-follower" classname="keyed-order"/>
        <testcase name="pause-leader" classname="keyed-order"/>
        <testcase name="power-loss" classname="keyed-order"/>
        <testcase name="refuse-batch" classname="keyed-order"/>
        <testcase name="restart-all" classname="keyed-order"/>
        <testcase name="chaos" classname="orders-inventory"/>
        <testcase name="crash-producer" classname="orders-inventory"/>
        <testcase name="delay-end-txn" classname="orders-inventory"/>
        <testcase name="elect-stale-replica" classname="orders-inventory"/>
        <testcase name="isolate-leader" classname="orders-inventory"/>
        <testcase name="kill-coordinator" classname="orders-inventory"/>
        <testcase name="kill-leader" classname="orders-inventory"/>
        <testcase name="lose-abort-marker" classname="orders-inventory"/>
        <testcase name="lose-ack" classname="orders-inventory"/>
        <testcase name="lose-all-but-one" classname="orders-inventory"/>
        <testcase name="lose-commit-marker" classname="orders-inventory"/>
        <testcase name="lose-last-replica" classname="orders-inventory"/>
        <testcase name="none" classname="orders-inventory"/>
        <testcase name="pause-follower" classname="orders-inventory"/>
        <testcase name="pause-leader" classname="orders-inventory"/>
        <testcase name="power-loss" classname="orders-inventory"/>
        <testcase name="restart-all" classname="orders-inventory"/>
        <testcase name="stall-producer" classname="orders-inventory"/>
        <testcase name="zombie-producer" classname="orders-inventory"/>
        <testcase name="chaos" classname="orders-inventory-uncommitted"/>
        <testcase name="crash-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="delay-end-txn" classname="orders-inventory-uncommitted"/>
        <testcase name="elect-stale-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="isolate-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-coordinator" classname="orders-inventory-uncommitted"/>
        <testcase name="kill-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-abort-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-ack" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-all-but-one" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-commit-marker" classname="orders-inventory-uncommitted"/>
        <testcase name="lose-last-replica" classname="orders-inventory-uncommitted"/>
        <testcase name="none" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-follower" classname="orders-inventory-uncommitted"/>
        <testcase name="pause-leader" classname="orders-inventory-uncommitted"/>
        <testcase name="power-loss" classname="orders-inventory-uncommitted"/>
        <testcase name="restart-all" classname="orders-inventory-uncommitted"/>
        <testcase name="stall-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="zombie-producer" classname="orders-inventory-uncommitted"/>
        <testcase name="chaos" classname="transaction-mix"/>
        <testcase name="crash-producer" classname="transaction-mix"/>
        <testcase name="delay-end-txn" classname="transaction-mix"/>
        <testcase name="elect-stale-replica" classname="transaction-mix"/>
        <testcase name="isolate-leader" classname="transaction-mix"/>
        <testcase name="kill-coordinator" classname="transaction-mix"/>
        <testcase name="kill-leader" classname="transaction-mix"/>
        <testcase name="lose-ack" classname="transaction-mix"/>
        <testcase name="lose-all-but-one" classname="transaction-mix"/>
        <testcase name="lose-last-replica" classname="transaction-mix"/>
        <testcase name="none" classname="transaction-mix"/>
        <testcase name="pause-follower" classname="transaction-mix"/>
        <testcase name="pause-leader" classname="transaction-mix"/>
        <testcase name="power-loss" classname="transaction-mix"/>
        <testcase name="restart-all" classname="transaction-mix"/>
        <testcase name="stall-producer" classname="transaction-mix"/>
        <testcase name="zombie-producer" classname="transaction-mix"/>
        <testcase name="chaos" classname="transform"/>
        <testcase name="crash-consumer" classname="transform"/>
        <testcase name="crash-producer" classname="transform"/>
        <testcase name="delay-end-txn" classname="transform"/>
        <testcase name="elect-stale-replica" classname="transform"/>
        <testcase name="isolate-leader" classname="transform"/>
        <testcase name="kill-coordinator" classname="transform"/>
        <testcase name="kill-leader" classname="transform"/>
        <testcase name="lose-ack" classname="transform"/>
        <testcase name="lose-all-but-one" classname="transform"/>
        <testcase name="lose-commit" classname="transform"/>
        <testcase name="lose-last-replica" classname="transform"/>
        <testcase name="none" classname="transform"/>
        <testcase name="pause-follower" classname="transform"/>
        <testcase name="pause-leader" classname="transform"/>
        <testcase name="power-loss" classname="transform"/>
        <testcase name="rebalance" classname="transform"/>
        <testcase name="restart-all" classname="transform"/>
        <testcase name="stall-consumer" classname="transform"/>
        <testcase name="stall-producer" classname="transform"/>
        <testcase name="zombie-producer" classname="transform"/>
        <testcase name="chaos" classname="transform-no-rewind"/>
        <testcase name="crash-consumer" classname="transform-no-rewind"/>
        <testcase name="crash-producer" classname="transform-no-rewind"/>
        <testcase name="delay-end-txn" classname="transform-no-rewind"/>
        <testcase name="elect-stale-replica" classname="transform-no-rewind"/>
        <testcase name="isolate-leader" classname="transform-no-rewind"/>
        <testcase name="kill-coordinator" classname="transform-no-rewind"/>
        <testcase name="kill-leader" classname="transform-no-rewind"/>
        <testcase name="lose-ack" classname="transform-no-rewind"/>
        <testcase name="lose-all-but-one" classname="transform-no-rewind"/>
        <testcase name="lose-commit" classname="transform-no-rewind"/>
        <testcase name="lose-last-replica" classname="transform-no-rewind"/>
        <testcase name="none" classname="transform-no-rewind"/>
        <testcase name="pause-follower" classname="transform-no-rewind"/>
        <testcase name="pause-leader" classname="transform-no-rewind"/>
        <testcase name="power-loss" classname="transform-no-rewind"/>
        <testcase name="rebalance" classname="transform-no-rewind"/>
        <testcase name="restart-all" classname="transform-no-rewind"/>
        <testcase name="stall-consumer" classname="transform-no-rewind"/>
        <testcase name="stall-producer" classname="transform-no-rewind"/>
        <testcase name="zombie-producer" classname="transform-no-rewind"/>
        <testcase name="chaos" classname="transform-offsets-outside"/>
        <testcase name="crash-consumer" classname="transform-offsets-outside"/>
        <testcase name="crash-producer" classname="transform-offsets-outside"/>
        <testcase name="delay-end-txn" classname="transform-offsets-outside"/>
        <testcase name="elect-stale-replica" classname="transform-offsets-outside"/>
        <testcase name="isolate-leader" classname="transform-offsets-outside"/>
        <testcase name="kill-coordinator" classname="transform-offsets-outside"/>
        <testcase name="kill-leader" classname="transform-offsets-outside"/>
        <testcase name="lose-ack" classname="transform-offsets-outside"/>
        <testcase name="lose-all-but-one" classname="transform-offsets-outside"/>
        <testcase name="lose-commit" classname="transform-offsets-outside"/>
        <testcase name="lose-last-replica" classname="transform-offsets-outside"/>
        <testcase name="none" classname="transform-offsets-outside"/>
        <testcase name="pause-follower" classname="transform-offsets-outside"/>
        <testcase name="pause-leader" classname="transform-offsets-outside"/>
        <testcase name="power-loss" classname="transform-offsets-outside"/>
        <testcase name="rebalance" classname="transform-offsets-outside"/>
        <testcase name="restart-all" classname="transform-offsets-outside"/>
        <testcase name="stall-consumer" classname="transform-offsets-outside"/>
        <testcase name="stall-producer" classname="transform-offsets-outside"/>
        <testcase name="zombie-producer" classname="transform-offsets-outside"/>
        <testcase name="chaos" classname="transform-tutorial"/>
        <testcase name="crash-consumer" classname="transform-tutorial"/>
        <testcase name="crash-producer" classname="transform-tutorial"/>
        <testcase name="delay-end-txn" classname="transform-tutorial"/>
        <testcase name="elect-stale-replica" classname="transform-tutorial"/>
        <testcase name="isolate-leader" classname="transform-tutorial"/>
        <testcase name="kill-coordinator" classname="transform-tutorial"/>
        <testcase name="kill-leader" classname="transform-tutorial"/>
        <testcase name="lose-ack" classname="transform-tutorial"/>
        <testcase name="lose-all-but-one" classname="transform-tutorial"/>
        <testcase name="lose-commit" classname="transform-tutorial"/>
        <testcase name="lose-last-replica" classname="transform-tutorial"/>
        <testcase name="none" classname="transform-tutorial"/>
        <testcase name="pause-follower" classname="transform-tutorial"/>
        <testcase name="pause-leader" classname="transform-tutorial"/>
        <testcase name="power-loss" classname="transform-tutorial"/>
        <testcase name="rebalance" classname="transform-tutorial"/>
        <testcase name="restart-all" classname="transform-tutorial"/>
        <testcase name="stall-consumer" classname="transform-tutorial"/>
        <testcase name="stall-producer" classname="transform-tutorial"/>
        <testcase name="zombie-producer" classname="transform-tutorial"/>
    </testsuite>
</testsuites>
