package io.feedberg.poll;

import io.feedberg.config.Feed;
import io.feedberg.config.Window;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import io.feedberg.state.FeedLog;
import io.feedberg.state.FeedState;
import io.feedberg.state.Ranking;
import io.feedberg.state.ReadOptions;
import io.feedberg.state.StoredState;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Polls again and again, keeping each feed's state as a run would, and what the last poll gave. */
class Polling implements DocumentSink {
  final Map<String, FeedState> states = new ConcurrentHashMap<>();
  final Map<String, FeedLog> logs = new ConcurrentHashMap<>();
  final Map<String, String> environment = new HashMap<>();
  final Map<String, String> storage = new HashMap<>();
  final List<String> ids = new CopyOnWriteArrayList<>();
  final List<String> documents = new CopyOnWriteArrayList<>();
  final List<PollResult> finished = new CopyOnWriteArrayList<>();
  Instant now = Instant.parse("2026-03-01T00:00:00Z");
  Window window = Window.ALL;
  Instant deadline;
  volatile Poller poller;

  /** A feed with one post for each given day of January 2026, whose guid is "p" and the day. */
  static String rss(int... days) {
    return rss("", days);
  }

  static String rss(String head, int... days) {
    String item =
        "<item><guid>p%1$d</guid><title>Post %1$d</title><link>https://blog.test/%1$d</link>"
            + "<pubDate>%1$02d Jan 2026 12:00:00 GMT</pubDate></item>";
    return "<rss version='2.0' xmlns:atom='http://www.w3.org/2005/Atom'><channel><title>T</title>"
        + head
        + Arrays.stream(days).mapToObj(item::formatted).collect(Collectors.joining())
        + "</channel></rss>";
  }

  static String link(String rel, String href) {
    return "<atom:link rel='" + rel + "' href='" + href + "'/>";
  }

  static Feed named(String source) {
    return Feed.from(source).name("feed").build();
  }

  PollResult poll(String source) {
    return poll(named(source));
  }

  PollResult poll(Feed feed) {
    return pollAll(List.of(feed)).get(feed.name());
  }

  /** Fails if a name is finished twice. */
  Map<String, PollResult> pollAll(List<Feed> feeds) {
    ids.clear();
    documents.clear();
    finished.clear();
    PollSettings settings =
        new PollSettings(new ReadOptions(window, false), deadline, environment, storage);
    try (Poller opened = new Poller(settings, Clock.fixed(now, ZoneOffset.UTC))) {
      poller = opened;
      opened.poll(feeds, new StoredState.Copy(states, logs), this);
    }
    for (PollResult polled : finished) {
      states.put(polled.name(), polled.state());
      FeedLog log = logs.getOrDefault(polled.name(), new FeedLog());
      logs.put(
          polled.name(),
          new Ranking(log, polled.feed(), polled.arrivals(), settings.reading(), "run", now).log());
    }
    return finished.stream().collect(Collectors.toMap(PollResult::name, polled -> polled));
  }

  @Override
  public Staging open() {
    List<String> staged = new ArrayList<>();
    return new Staging() {
      @Override
      public void accept(Row row) {
        staged.add(row.id());
      }

      @Override
      public void accept(Accepted document) {
        ids.addAll(staged);
        documents.add(document.name());
        accepted(document.name());
      }

      @Override
      public void reject(Reject reject) {}
    };
  }

  void accepted(String document) {}

  @Override
  public void finish(PollResult polled) {
    finished.add(polled);
  }
}
