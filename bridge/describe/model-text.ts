import { oneOf, wordsOf } from '../classify/vocabulary.ts';

/** Words that tell the model how to confirm, and say nothing of what will happen. */
const PROCEDURE = oneOf(
  'confirm(?:s|ed|ing|ation)?|approv(?:al|e[sd]?)|token|hidden|true|required?|requires|needed|next|step|important|note',
  '(?:re)?(?:call|run|invoke|send|submit|try)|re|repeat|again|proceed|continue|execute|pass|set|use|using|provide|include',
  'present|show|ask|wait|get|obtain|explicit(?:ly)?|user|human|operator|preview|summary|above|below|following',
  'tool|request|action|operation|same|exact|identical|arguments?|parameters?|value|please|must|should|first|only|then|now',
  'an?|the|this|that|it|its|they|their|them|you|your|s|to|for|with|without|of|and|if|once|after|before|until|as|is|are|do|not',
  'confirme[rz]?|jeton|(?:r|re)?appele[rz]|(?:relance|renvoye|reessaye|repete|presente|montre|demande|continue|valide|execute)[rz]',
  'requise?|necessite|etape|suivante|outil|utilisateur|apercu|accord|memes?|parametres?|nouveau|veuillez',
  'une?|le|la|les|l|ce|cet|cette|ceci|son|de|d|pour|avec|sans|et|si|puis|apres|avant|est',
);
const ABOUT_CONFIRMING = /confirm|approv|token|jeton|again|nouveau|present/;

/** Whether a sentence is only an instruction to the model. One unknown word or figure may be a fact, and keeps it. */
export function isOnlyForTheModel(sentence: string, toolName: string): boolean {
  const text = sentence.replaceAll(toolName, '');
  const words = wordsOf(text);
  const hasOtherScript = /[^\p{Script=Latin}\P{L}]|[$€£%]/u.test(text);
  return (
    !hasOtherScript &&
    words.some((word) => ABOUT_CONFIRMING.test(word)) &&
    words.every((word) => PROCEDURE.test(word))
  );
}
