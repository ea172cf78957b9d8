package io.feedberg.run;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import org.assertj.core.api.ThrowingConsumer;
import org.assertj.core.util.Files;

/**
 * Random histories on a real table, which must equal a plain map after every step. For a long run:
 * {@code mvn test -pl ingest-core -Dtest=ModelTest -Dhistories=100 -Dseed=1}.
 */
class ModelTest {
  private static final int STEPS = 30;

  record Step(String name, int weight, Consumer<World> action) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final List<Step> KINDS =
      List.of(
          new Step("publish", 4, world -> world.someBlogs().forEach(Blog::publish)),
          new Step("edit", 3, world -> world.someBlogs().forEach(Blog::edit)),
          new Step("move a date", 2, world -> world.someBlogs().forEach(Blog::moveADate)),
          new Step("serve stale", 1, world -> world.someBlogs().forEach(Blog::serveStale)),
          new Step("poll", 4, World::poll),
          new Step("backfill", 2, World::backfill),
          new Step("load a delta", 2, World::loadDelta),
          new Step("poll with a spoilt commit", 2, World::pollWithAFault),
          new Step("poll and die", 1, World::pollAndDie),
          new Step("maintain", 1, World::maintain),
          new Step("delete a row", 1, World::deleteARow),
          new Step("roll back", 1, World::rollBack),
          new Step("expire all history", 1, World::expireAllHistory),
          new Step("repartition", 1, World::repartition));

  @Property(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  @AddLifecycleHook(Extent.class)
  void tableAndRunLogAgreeWithAPlainMap(
      @ForAll("histories") List<Step> history, @ForAll long details) {
    File folder = Files.newTemporaryFolder();
    try (World world = new World(folder.toPath(), details)) {
      world.checkRows();
      for (int step = 0; step < history.size(); step++) {
        history.get(step).action.accept(world);
        assertThatCode(world::checkRows)
            .as("after %s", history.subList(0, step + 1))
            .doesNotThrowAnyException();
      }
      world.poll();
      world.checkRows();
      world.checkRunLog();
    } finally {
      Files.delete(folder);
    }
  }

  record FolderStep(String name, int weight, ThrowingConsumer<DropFolder> action) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final List<FolderStep> FOLDER_KINDS =
      List.of(
          new FolderStep("deliver", 8, DropFolder::deliver),
          new FolderStep("poll", 6, DropFolder::poll),
          new FolderStep("archive", 4, DropFolder::archive),
          new FolderStep("touch", 1, DropFolder::touch),
          new FolderStep("change settings", 2, DropFolder::changeSettings),
          new FolderStep("reload", 1, DropFolder::reload),
          new FolderStep("fix by hand", 1, DropFolder::fixByHand),
          new FolderStep("poll and die", 1, DropFolder::pollAndDie),
          new FolderStep("poll with a spoilt commit", 1, DropFolder::pollWithAFault),
          new FolderStep("overlap", 2, DropFolder::overlap),
          new FolderStep("lose the cache", 1, DropFolder::loseTheCache),
          new FolderStep("delete a row", 1, DropFolder::deleteARow),
          new FolderStep("roll back", 1, DropFolder::rollBack),
          new FolderStep("maintain", 1, DropFolder::maintain));

  @Property(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  @AddLifecycleHook(Extent.class)
  void tableIsWhatAFoldersFilesGiveInTheirOrder(
      @ForAll("folderHistories") List<FolderStep> history, @ForAll long details) {
    File folder = Files.newTemporaryFolder();
    try (DropFolder drops = new DropFolder(folder.toPath(), details)) {
      drops.check();
      for (int step = 0; step < history.size(); step++) {
        history.get(step).action.accept(drops);
        assertThatCode(drops::check)
            .as("after %s", history.subList(0, step + 1))
            .doesNotThrowAnyException();
      }
    } finally {
      Files.delete(folder);
    }
  }

  @Provide
  Arbitrary<List<FolderStep>> folderHistories() {
    // Half of them have no other writer, whose changes the change log would miss.
    return Arbitraries.of(
            FOLDER_KINDS,
            FOLDER_KINDS.stream()
                .filter(step -> !List.of("delete a row", "roll back").contains(step.name))
                .toList())
        .flatMap(
            kinds ->
                Arbitraries.frequency(
                        kinds.stream().map(step -> Tuple.of(step.weight, step)).toList())
                    .list()
                    .ofSize(2 * STEPS));
  }

  @Provide
  Arbitrary<List<Step>> histories() {
    return Arbitraries.frequency(KINDS.stream().map(step -> Tuple.of(step.weight, step)).toList())
        .list()
        .ofSize(STEPS);
  }

  /** An annotation cannot read a system property. */
  static final class Extent implements AroundPropertyHook {
    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) {
      context.attributes().setTries(Integer.getInteger("histories", 2));
      context.attributes().setSeed(System.getProperty("seed", "7"));
      return property.execute();
    }
  }
}
