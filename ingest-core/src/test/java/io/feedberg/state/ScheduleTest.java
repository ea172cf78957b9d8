package io.feedberg.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.feedberg.config.Every;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  private static final Instant NOW = Instant.parse("2026-04-01T12:00:00Z");

  private static List<Instant> postsEvery(Duration gap) {
    return IntStream.rangeClosed(1, 20).mapToObj(i -> NOW.minus(gap.multipliedBy(i))).toList();
  }

  private static Duration auto(Schedule schedule) {
    return Duration.between(NOW, schedule.dueAt(Every.AUTO, FeedState.Health.FINE));
  }

  @ParameterizedTest
  @CsvSource({
    "PT1M, PT0S, PT5M",
    "PT2H, PT0S, PT1H",
    "P30D, PT0S, PT12H",
    "PT2H, PT3H, PT3H",
    "PT1M, P1D, PT10M"
  })
  void autoFollowsThePostsAndThePublisher(Duration gap, Duration asked, Duration interval) {
    assertThat(auto(new Schedule(NOW, NOW, Schedule.paceOf(postsEvery(gap), asked, NOW))))
        .isEqualTo(interval);
  }

  @Test
  void autoSlowsDownWhileAFeedIsQuiet() {
    assertThat(auto(new Schedule(NOW, NOW.minus(Duration.ofDays(1)), null))).hasHours(3);
  }

  @Test
  void runThatComesSecondsEarlyStillPolls() {
    Schedule schedule = new Schedule(NOW, NOW, null);
    Every hourly = Every.parse("1h");

    assertThat(schedule.isDue(hourly, FeedState.Health.FINE, NOW.plusSeconds(3_590))).isTrue();
    assertThat(schedule.isDue(hourly, FeedState.Health.FINE, NOW.plusSeconds(3_300))).isFalse();
  }
}
