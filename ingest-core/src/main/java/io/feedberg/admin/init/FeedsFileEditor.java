package io.feedberg.admin.init;

import io.feedberg.config.ConfigException;
import io.feedberg.config.FeedNames;
import io.feedberg.config.FeedsFile;
import io.feedberg.conform.JsonTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Adds a feed to a feeds file, and keeps every character that it has. */
public final class FeedsFileEditor {
  private FeedsFileEditor() {}

  /**
   * Creates the file if need be.
   *
   * @throws ConfigException if the result would not load; the file is then as it was
   */
  public static void add(Path file, Map<String, Object> feed) throws IOException {
    String text = with(Files.exists(file) ? Files.readString(file) : "", feed);
    Path trial = Files.createTempFile(file.toAbsolutePath().getParent(), ".feeds", ".yaml");
    try {
      FeedNames.resolve(FeedsFile.read(Files.writeString(trial, text)).feeds());
    } catch (ConfigException e) {
      throw new ConfigException("cannot add the feed to " + file + ": " + e.getMessage(), e);
    } finally {
      Files.delete(trial);
    }
    // In place, so that the file keeps its permissions and links.
    Files.writeString(file, text);
  }

  static String with(String text, Map<String, Object> feed) {
    Node root = new Compose(LoadSettings.builder().build()).composeString(text).orElse(null);
    NodeTuple feeds =
        root instanceof MappingNode settings
            ? settings.getValue().stream()
                .filter(
                    setting ->
                        setting.getKeyNode() instanceof ScalarNode key
                            && key.getValue().equals("feeds"))
                .findFirst()
                .orElse(null)
            : null;
    if (feeds == null) {
      return root instanceof MappingNode settings && settings.getFlowStyle() == FlowStyle.FLOW
          ? insert(
              text,
              offset(text, root.getStartMark()) + 1,
              "\"feeds\": ["
                  + JsonTrees.write(feed)
                  + (settings.getValue().isEmpty() ? "]" : "], "))
          : insertLines(text, text.length(), "feeds:\n" + block(feed, 2));
    } else if (!(feeds.getValueNode() instanceof SequenceNode list)) {
      return insertLines(text, offset(text, feeds.getKeyNode().getEndMark()), block(feed, 2));
    } else if (list.getFlowStyle() != FlowStyle.FLOW) {
      return insertLines(
          text, end(text, list), block(feed, list.getStartMark().orElseThrow().getColumn()));
    } else if (list.getValue().isEmpty()) {
      return insert(text, offset(text, list.getStartMark()) + 1, JsonTrees.write(feed));
    } else {
      return insert(
          text,
          end(text, list.getValue().get(list.getValue().size() - 1)),
          ", " + JsonTrees.write(feed));
    }
  }

  /** A block's own mark is where the next one starts, past any comments about that. */
  private static int end(String text, Node node) {
    if (node instanceof SequenceNode list && list.getFlowStyle() != FlowStyle.FLOW) {
      return list.getValue().stream().mapToInt(item -> end(text, item)).max().orElseThrow();
    } else if (node instanceof MappingNode map && map.getFlowStyle() != FlowStyle.FLOW) {
      return map.getValue().stream()
          .mapToInt(
              setting ->
                  Math.max(end(text, setting.getKeyNode()), end(text, setting.getValueNode())))
          .max()
          .orElseThrow();
    }
    return offset(text, node.getEndMark());
  }

  private static int offset(String text, Optional<Mark> mark) {
    return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
  }

  private static String insert(String text, int at, String more) {
    return text.substring(0, at) + more + text.substring(at);
  }

  /** After the line that ends at or beyond this place. */
  private static String insertLines(String text, int after, String lines) {
    int lineEnd = text.indexOf('\n', after - 1);
    String more = (lineEnd < 0 && !text.isEmpty() ? "\n" : "") + lines;
    return insert(
        text,
        lineEnd < 0 ? text.length() : lineEnd + 1,
        text.contains("\r\n") ? more.replace("\n", "\r\n") : more);
  }

  private static String block(Map<String, Object> feed, int indent) {
    StringBuilder lines = new StringBuilder();
    feed.forEach(
        (name, value) -> {
          boolean isScalar = !(value instanceof List || value instanceof Map);
          String setting =
              isScalar
                  ? dump(Map.of(name, value), FlowStyle.BLOCK)
                  : name + ": " + dump(value, FlowStyle.FLOW);
          lines.append((lines.isEmpty() ? "- " : "  ") + setting + "\n");
        });
    return lines.toString().indent(indent);
  }

  private static String dump(Object value, FlowStyle style) {
    return new Dump(
            DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(style)
                .setSplitLines(false)
                .build())
        .dumpToString(value)
        .strip();
  }
}
