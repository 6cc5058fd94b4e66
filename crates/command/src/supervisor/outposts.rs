//! Parts of the reserve that the enemy has cut off. Each makes its own stand until the way back is clear.

use fieldcraft_raster::Point;

use crate::blackboard::Blackboard;
use crate::journal::{Decision, counted};
use crate::judge::{Enemy, EnemyGroup, Opposition, Squad, Term, Verdict, clusters};
use crate::missions::mission::{Manner, Mission};
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;
use crate::world::ways;

/// The most parts whose way back is looked over at once.
const MOST_PARTS: usize = 6;

pub(super) fn review(
    situation: &Situation,
    enemy: &Enemy,
    outposts: &mut Vec<Mission>,
    board: &mut Blackboard,
) {
    let reserve = board.squad(Owner::Reserve, situation);
    let blocker = |squad: &Squad| barring(situation, squad, reserve.as_ref()?.centre, enemy);
    outposts.retain(|outpost| {
        let is_cut_off = board.squad(outpost.owner, situation).is_some_and(|squad| blocker(&squad).is_some());
        if !is_cut_off {
            board.roster.transfer(outpost.owner, Owner::Reserve);
        }
        is_cut_off
    });
    let mut parts =
        reserve.as_ref().map_or(Vec::new(), |all| clusters(situation, &all.members, |unit| unit.position));
    parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
    for squad in parts.into_iter().take(MOST_PARTS).filter_map(|part| Squad::new(part, situation)) {
        let Some(group) = blocker(&squad) else { continue };
        let post = Some(Post::choose(situation, &squad, std::slice::from_ref(group), None))
            .filter(|post| situation.survey.distance(squad.centre, post.anchor) < situation.spans(2.0))
            .unwrap_or_else(|| Post::facing(situation, squad.centre, group.centre, ""));
        let outpost = outposts.push_mut(Mission::new(board.roster.form(squad.ids()), Manner::Deliberate));
        let what = format!(
            "Leaves {} of {} at {}",
            outpost.owner,
            counted(squad.members.len(), "unit"),
            post.anchor.cell()
        );
        let why = format!("the enemy at {} bars its way to the others", group.centre.cell());
        board.decide(Decision::Stand, what, why).about(squad.ids()).at(post.anchor);
        outpost.stand(Post { asset: None, ..post });
    }
}

/// The group that keeps `squad` from walking to `reserve`, if one does.
fn barring<'a>(
    situation: &Situation,
    squad: &Squad,
    reserve: Point,
    enemy: &'a Enemy,
) -> Option<&'a EnemyGroup> {
    let (settings, span) = (&situation.doctrine.supervision, situation.roles.span);
    // Shooters cut a column down from beside or behind too, which matters most where it cannot be replaced.
    let wariness = if situation.can_grow() { 0.0 } else { squad.ranged_share(situation) };
    let near = span * (settings.joined_spans + wariness * (1.0 - settings.joined_spans));
    if squad.centre.distance(reserve) <= near || enemy.groups.is_empty() {
        return None;
    }
    let way = ways::shortest(situation, squad.centre, reserve, squad.radius);
    let length = ways::length(&way);
    let opposed = Opposition::on(
        situation,
        &squad.force(situation).packed(),
        &ways::first_part(&way, length - near),
        enemy,
    );
    let is_in_the_way = |group: &&EnemyGroup| {
        situation.survey.distance(group.centre, reserve)
            < length - span + wariness * settings.pursuit_spans * span
            && group.covers(&way, (settings.barring_reaches + wariness) * group.reach)
    };
    let verdict = Verdict::new(opposed.odds, situation.doctrine.army.attack_odds).with(
        Term::Irreplaceable,
        true,
        1.0 + situation.doctrine.attack.irreplaceable_share * wariness,
    );
    opposed.strongest.filter(|_| !verdict.says_fight()).filter(is_in_the_way)
}
