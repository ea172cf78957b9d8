package io.feedberg.alert;

import io.feedberg.config.Webhook;
import io.feedberg.storage.RowJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The JSON that a webhook gets: a text for people, and the events as data. */
final class Message {
  private static final int MOST_LINES = 10;
  private static final int LONGEST_LINE = 350;
  private static final int MOST_EVENTS = 500;

  private Message() {}

  static String of(List<Event> events) {
    return json(text(events), events);
  }

  static String test() {
    return json("feedberg: a test message from `feedberg check`", List.of());
  }

  private static String json(String text, List<Event> events) {
    Map<String, Object> message = new LinkedHashMap<>();
    message.put("text", text);
    message.put("mrkdwn", false);
    message.put("unfurl_links", false);
    message.put("events", events.stream().limit(MOST_EVENTS).map(Event.ROW::toRow).toList());
    message.put("events_omitted", Math.max(0, events.size() - MOST_EVENTS));
    return RowJson.text(message);
  }

  /** One line for each event, but one for all the columns that a feed brought in a run. */
  private static String text(List<Event> events) {
    Map<Object, String> lines = new LinkedHashMap<>();
    for (Event event : events) {
      lines.merge(
          event.event() == Webhook.Topic.SCHEMA ? List.of(event.runId(), event.subject()) : event,
          event.subject() + ": " + event.detail(),
          (line, unused) -> line.length() > LONGEST_LINE ? line : line + ", " + event.detail());
    }
    String shown =
        lines.values().stream()
            .limit(MOST_LINES)
            .map(Message::inert)
            .collect(Collectors.joining("\n"));
    return lines.size() <= MOST_LINES
        ? shown
        : shown + "\nand " + (lines.size() - MOST_LINES) + " more";
  }

  /** One line in which no chat service finds a tag, a Markdown link or a mention. */
  private static String inert(String line) {
    String cut =
        line.codePointCount(0, line.length()) <= LONGEST_LINE
            ? line
            : line.substring(0, line.offsetByCodePoints(0, LONGEST_LINE)) + "…";
    return cut.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("](", "] (")
        .replace("@", "@\u200b");
  }
}
